// What went wrong in one session in a way that a harness could prevent. Its texts are not masked.

import type { Example } from "./health";

export type FaultKind =
  /** What a command line names is not there. */
  | "command"
  | "subcommand"
  | "flag"
  | "script"
  | "module"
  | "path"
  | "skill"
  | "agent"
  | "tool"
  /** A tool of an MCP server answered with an error. */
  | "server"
  /** The shell did not take the line. */
  | "shell"
  /** A rule, a hook or the like stopped a call. */
  | "denial"
  /** A hook crashed, or sent the agent back to work. */
  | "hook_crash"
  | "hook_block"
  /** It failed in words that tell nothing of the kind. */
  | "other";

export interface Fault {
  kind: FaultKind;
  /** Equal for the same fault in any session. */
  key: string;
  /** The start of the command, the path from the checkout's root, or the name. */
  did: string;
  /** The word that is not known, or what stopped the call. */
  name?: string;
  /** The line of the error that tells what went wrong. */
  said: string;
  /** It only asked whether the thing is there. */
  isProbe?: boolean;
  /** Nothing says in known words that the path is missing, so only the disk can tell. */
  isUnsure?: boolean;
  /** The line exited with 0 all the same. */
  isHidden?: boolean;
  /** What is missing is not in the command, but something that it went on to load or run. */
  isIndirect?: boolean;
  /** The program that complained, where the call does not name it: an alias, a hook or a script put it in between. */
  via?: string;
  /** The rule that stopped it. */
  rule?: Instruction;
}

/** What worked next: another form of the call, the same one `after` a command, or a `command` in place of a tool. */
export interface WayOut {
  kind: "instead" | "after" | "command";
  form: string;
}

/** A line of the harness. */
export interface Instruction {
  text: string;
  /** From the checkout's root, or whole. Left out where a hook printed it. */
  path?: string;
  line?: number;
  /** The text is only a part of its line. */
  isPart?: boolean;
}

export interface FailureTime extends Pick<Example, "round"> {
  at: number;
  /** What recovering took. No round counts for two failures. */
  rounds: number;
  cost: number;
}

export interface Failure extends Fault {
  tool?: string;
  /** The first call that failed so. */
  call?: string;
  times: FailureTime[];
  wayOut?: WayOut;
  /** The line in the window that told the agent to do it, and marks of all the lines there that name it. */
  cause?: Instruction;
  seen?: string;
  /** The person's own prompt asked for it. */
  isAsked?: boolean;
}

export interface FailureUse {
  failures: Failure[];
  /** Short digests of the commands, paths and names that worked, with spaces between. */
  worked: string;
  /** By their paths from the checkout's root, digests of the instructions in its first request. */
  instructions: Record<string, string>;
}
