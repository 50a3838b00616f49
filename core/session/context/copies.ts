// How often a log has put each instruction, skill or hook output into a conversation since that was last compacted.

import type { Fact, FactOf } from "../../model/facts";
import type { SourceKind } from "../../model/sources";
import { sum } from "../../util/collections";
import { remembered } from "../../util/memo";

export const INJECTED: SourceKind[] = ["instructions", "memory", "skill", "hook"];

/** By the text's digest. */
export type Copies = Record<string, number>;

export interface Copy {
  fact: FactOf<"injection">;
  characters: number;
  /** The first is 1. */
  number: number;
}

/** `byThread` is brought up to date. */
export function countCopies(facts: readonly Fact[], byThread: Map<string | undefined, Copies>): Copy[] {
  const found: Copy[] = [];
  for (const fact of facts) {
    if (fact.type === "entry" && fact.entry && (fact.resets || !fact.parent)) byThread.delete(fact.thread);
    if (fact.type !== "injection" || fact.channel !== "transcript") continue;
    const characters = sum(fact.parts, ({ source, length }) => (INJECTED.includes(source.kind) ? length : 0));
    if (characters === 0) continue;
    const copies = remembered(byThread, fact.thread, () => ({}));
    const number = (copies[fact.extent.digest] ?? 0) + 1;
    copies[fact.extent.digest] = number;
    found.push({ fact, characters, number });
  }
  return found;
}
