// Who decided that something starts, runs or ends, and by what means.

import type { Certainty, Source } from "./sources";

export type Decider = "model" | "rule" | "human" | "mixed" | "host" | "api" | "unknown";

export interface CitedRule {
  /** As written. */
  rule: string;
  behavior: "allow" | "ask" | "deny";
  source: Source;
  /** The part of a compound command that it matched. */
  part?: string;
}

export interface Decision {
  by: Decider;
  mechanism: string;
  /** Of its least certain part. Which rule matched is always inferred. */
  certainty: Certainty;
  /** The first of `rules`. */
  rule?: string;
  /** Where that rule, or the deciding hook, is defined. */
  source?: Source;
  /** What is known about it, as a sentence. */
  detail?: string;
  /** What the client itself said, where only the rule or hook is inferred. */
  reported?: string;
  /** Why no rule is named, or why the one that is may not be it. */
  doubt?: string;
  /** The settings of the time are on record, and by them the client would have decided otherwise. */
  contradicted?: true;
  /** The rules that matched, and those that matched too but lost. */
  rules?: CitedRule[];
  overrode?: CitedRule[];
  /** The hooks of which it was one. */
  candidates?: Source[];
  /** What a person typed when refusing, approving or answering the call. */
  said?: string;
  /** Why approval was needed. */
  asked?: string;
  /** The permission mode at the time. */
  mode?: string;
  /** What the sandbox did, as a sentence. */
  sandbox?: string;
  /** Who sent the model back to work after it had ended its turn. */
  overruledBy?: Decision;
}

export const UNKNOWN_DECISION: Decision = { by: "unknown", mechanism: "unknown", certainty: "inferred" };

export function decided(by: Decider, mechanism: string, certainty: Certainty, detail?: string): Decision {
  return { by, mechanism, certainty, detail };
}

export function interruption(certainty: Certainty): Decision {
  return decided("human", "interrupt", certainty, "The user interrupted.");
}

export function apiError(certainty: Certainty, detail: string | undefined): Decision {
  return decided("api", "api_error", certainty, detail);
}

export function compactionStart(trigger: unknown): Decision | undefined {
  if (trigger === "auto") return { by: "rule", mechanism: "auto_compact", certainty: "reported" };
  return trigger === "manual" ? { by: "human", mechanism: "slash_command", certainty: "reported" } : undefined;
}

export function isPlainEnd({ mechanism }: Decision): boolean {
  return mechanism === "end_turn" || mechanism === "unknown";
}
