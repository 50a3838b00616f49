import type { Contexts } from "../../model/interfaces/contexts";
import type { Round } from "../../model/rounds";
import { lostFromCache } from "../../model/usage";
import { type CacheMiss, cacheMiss } from "./cache-miss";
import { type Comparison, comparable, compareWindows } from "./differences";

export type { Change, Comparison } from "./differences";

export function cacheMissOf(contexts: Contexts, round: Round, previous: Round | undefined): CacheMiss | undefined {
  if (!previous || lostFromCache(previous.usage, round.usage) === 0) return undefined;
  const [before, after] = [comparable(contexts, previous), comparable(contexts, round)];
  return cacheMiss(previous, round, before, after, contexts.of(round).isWhole);
}

/** Nothing else explains the miss, and both requests are known well enough. */
export function needsComparing(previous: Round, round: Round): boolean {
  const isUnexplained = cacheMiss(previous, round, [], [], false)?.cause.kind === "unknown";
  return isUnexplained && [previous, round].every(({ fidelity }) => fidelity !== "partial");
}

/** It rebuilds the two requests only where it has to. */
export function explainedMiss(contexts: () => Contexts, previous: Round, round: Round): CacheMiss | undefined {
  if (needsComparing(previous, round)) return cacheMissOf(contexts(), round, previous);
  return cacheMiss(previous, round, [], [], false);
}

/** Compares a round with another, by default the one before it in its thread. */
export function compareRounds(contexts: Contexts, round: Round, other?: Round): Comparison {
  const { previous } = contexts.neighbours(round);
  const base = other ?? previous;
  const missed = base?.id === previous?.id ? cacheMissOf(contexts, round, previous) : undefined;
  return { ...compareWindows(contexts, round, base), cacheMiss: missed };
}
