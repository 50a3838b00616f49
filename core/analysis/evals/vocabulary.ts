// The results of `reins eval`, which are its `--json` output.

export interface CheckResult {
  /** What was checked, as a phrase. */
  label: string;
  passed: boolean;
  /** What was found instead. Where it passed, a reason to doubt that. */
  detail?: string;
  /** The case's own reason for the check. */
  why?: string;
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
  isCostEstimated?: true;
  /** The case's `rule_ref`, which has no bearing on its outcome. Null where Reins cannot tell. */
  rule?: { ref: string; wasInWindow: boolean | null };
  /** The files that the agent made or changed. */
  changed?: string[];
  /** The copy of the project, where it was kept. */
  copy?: string;
}

export interface EvalRun {
  /** With slashes. */
  project: string;
  at: number;
  cases: CaseResult[];
  /** Only some of the project's cases were run. */
  isPartial?: boolean;
}
