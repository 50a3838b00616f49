// The results of `reins eval`, which are its `--json` output.

export interface CheckResult {
  /** What was checked, as a phrase. */
  label: string;
  passed: boolean;
  /** What was found instead. */
  detail?: string;
}

export interface CaseResult {
  id: string;
  name: string;
  /** With `error`, the case could not be run or judged. */
  outcome: "passed" | "failed" | "error";
  error?: string;
  checks: CheckResult[];
  session?: string;
  cost: number | null;
}

export interface EvalRun {
  /** With slashes. */
  project: string;
  at: number;
  cases: CaseResult[];
}
