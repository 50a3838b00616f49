// A tool call, and how it fared.

import type { CitedRule, Decision } from "./decisions";
import type { Effects } from "./effects";
import type { Ref } from "./evidence";
import type { Source } from "./sources";

export type Outcome = "ran" | "denied" | "invalid" | "never_ran" | "pending";

/** A commit that a call made, as its result tells of it. */
export interface MadeCommit {
  /** Or its start. */
  hash: string;
  branch?: string;
  subject?: string;
}

export interface ToolCall {
  id: string;
  tool: string;
  /** The command, path or query, on one line. */
  target: string;
  outcome: Outcome;
  /** It ran and reported an error. */
  failed: boolean;
  /** Of a test, build or lint run, whatever its exit code. Left out where that cannot be told. */
  check?: "passed" | "failed";
  commits?: MadeCommit[];
  effects?: Effects;
  /** It only reads, lists or searches. */
  reads?: true;
  decision: Decision;
  /** The tool's own time, less the waits that the records show. Left out where they leave it open. */
  durationMs?: number;
  /** The call that made it, such as a script. It follows that call in its round's list. */
  parent?: string;
  /** Set where a mod made the call, changed its input, or gave the result that the model got. */
  madeBy?: Source;
  inputBy?: Source;
  resultBy?: Source;
  /** The subagent thread that it started, or the first of several. */
  thread?: string;
  /** How long it waited for a person. */
  waitedMs?: number;
  /** How long it was held up before it ran, where no record says by what. */
  heldMs?: number;
  /** `rewrittenInput` is set where it ran with other input than the model's, `ownOutput` where a hook saw its output. */
  refs: { input?: Ref; result?: Ref; fullOutput?: Ref; rewrittenInput?: Ref; ownOutput?: Ref; patch?: Ref };
}

export function succeeded({ outcome, failed }: ToolCall): boolean {
  return outcome === "ran" && !failed;
}

/** A test, build or lint run that failed, though its command reported no error. */
export function failedQuietly({ check, failed }: ToolCall): boolean {
  return check === "failed" && !failed;
}

/** The deny rule that a call ran in spite of. */
export function brokenDenial({ outcome, decision }: ToolCall): CitedRule | undefined {
  return outcome === "ran" ? decision.overrode?.find(({ behavior }) => behavior === "deny") : undefined;
}
