// Two sessions beside each other. `SessionComparison` is the `--json` output.

import type { Action, Hunk } from "../../model/actions";
import type { ToolCall } from "../../model/calls";
import type { Summary } from "../../model/session";
import type { Source } from "../../model/sources";

export const SIDES = ["a", "b"] as const;
export type Side = (typeof SIDES)[number];
export type Pair<Value> = Record<Side, Value>;

export function both<From, To>(pair: Pair<From>, make: (value: From, side: Side) => To): Pair<To> {
  return { a: make(pair.a, "a"), b: make(pair.b, "b") };
}

export const otherThan = (side: Side): Side => (side === "a" ? "b" : "a");
export const nameOf = (side: Side): string => side.toUpperCase();

/** A text is null on the side that lacks it. What always differs, such as the project's folder, has a placeholder. */
export interface Difference extends Pair<string | null> {
  name: string;
  source?: Source;
}

export interface Texts {
  differences: Difference[];
  /** The names of those that are the same, and how many are so only once ids, dates and folders are set aside. */
  same: string[];
  quiet: number;
  /** What could not be compared, as sentences. */
  gaps: string[];
}

/** A value is null where it is not on record. */
export interface Setting extends Pair<string | null> {
  name: string;
  differs: boolean;
}

export interface ComparedCall extends Pick<ToolCall, "tool" | "target" | "outcome" | "failed" | "check" | "decision"> {
  /** The other session made it too, in this round. */
  isShared: boolean;
  /** Set in the round where they part. */
  action?: Action;
  patch?: Hunk[];
  /** The label of the round in which the other session makes it, if it does so soon after they part. */
  laterIn?: string;
}

export interface ComparedRound {
  id: string;
  /** As the replay numbers it. */
  label: string;
  /** Set where it is the first round after a prompt. */
  prompt?: string;
  text: string;
  calls: ComparedCall[];
}

export interface Actions {
  /** The rounds before they part. `endedOtherwise` is set where the same call ran on one side only, or failed there. */
  alike: (Pair<ComparedRound> & { endedOtherwise: boolean })[];
  /** A side is null where it has no more rounds. */
  parting: Pair<ComparedRound | null> | null;
  gaps: string[];
}

export interface SessionComparison {
  answer: string;
  sessions: Pair<Summary>;
  harness: { settings: Setting[]; files: Texts; tools: Texts };
  request: Texts & { rounds: Pair<string | null> };
  actions: Actions;
}
