// A check as mechanism: the draft that is shown before it is written, and what a rule says of it afterwards.

import type { Example } from "./health";

export type Mechanism = "permission" | "hook";

export interface Enforced {
  by: Mechanism;
  /** It asks the person about each call, and refuses none by itself. */
  asks?: true;
  /** False where the rule's checks have changed since the hook got them. */
  isCurrent: boolean;
  /** What it stopped, the latest first. */
  caught: Stop[];
}

export interface Stop {
  session: string;
  round: string;
  at: number;
  call?: string;
}

/** When a hook must be run: before or after a kind of call, or at the end of a turn. */
export type HookMoment = `${"before" | "after"} ${"shell" | "edit" | "read"}` | "end";

/** The path is whole. The hook's program is the same in every project, so it is not shown. */
export interface FileChange {
  path: string;
  before: string;
  /** Empty where the file is deleted. */
  after: string;
  isProgram?: true;
}

/** What starts or stops enforcing a rule. */
export interface MechanismChange {
  rule: { id: string; path: string; line: number; text: string };
  by: Mechanism;
  /** The rule allows its calls on request, so the mechanism asks the person about each. */
  asks?: true;
  why: string;
  changes: FileChange[];
  /** Of the changes. */
  digest: string;
  trial?: Enforcement["trial"];
}

export interface Enforcement extends MechanismChange {
  /** Over all history, also before the rule was written. `asked` of the `stopped` were asked for or approved. */
  trial: { sessions: number; stopped: number; asked: number; passed: number; examples: Example[] };
}
