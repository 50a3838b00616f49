// A checkpoint has all that it takes to assemble the rest of a session, given the facts that come after it was made.

import { type Fact, factsOf } from "../../model/facts";
import type { RoundKind } from "../../model/rounds";
import type { Assembly } from "../assemble";
import { type Earlier, earlierThan, NOTHING, type Size } from "../assemble/earlier";
import { findCut, leadInStart, type Spacing } from "./cut";
import { divide } from "./lasting";
import { hasHash, hashOfName, idleNames, namesGiven, namesUsed, promptName, sortedHashes } from "./names";
import { traitsOf } from "./traits";

/** Plain data, as it is stored. */
export interface Checkpoint {
  earlier: Earlier;
  facts: Fact[];
  /** Of all the session's facts so far. */
  traits: string[];
  /** What the counts of files were made with. */
  root?: string;
  /** The requests before it match the client's own lists. */
  isMatched: boolean;
  /** Whether the turn that was under way had been taken back. */
  wasRewound: boolean;
  /** The kinds of round before it that have a call with no result, and the last turn when it was made. */
  pending: RoundKind[];
  lastTurn?: string;
  /** How many facts are dated before it once their harness has related them, which may make more. */
  past?: number;
}

export type Assemble = (facts: Fact[], earlier: Earlier) => Assembly;

/** A session that has more to carry along gains too little. */
const MAX_LASTING = 1000;

/** `closed` are the sorted hashes of the names that were given before the checkpoint. */
function usesAny(facts: Fact[], closed: Float64Array[]): boolean {
  const names = new Set(facts.flatMap((fact) => [...namesUsed(fact), promptName(fact.promptId) ?? ""]));
  return [...names].map(hashOfName).some((hash) => closed.some((sorted) => hasHash(sorted, hash)));
}

function isDatedBefore(fact: Fact, until: number): boolean {
  return Math.min(fact.at ?? until, (fact.type === "request" ? fact.startedAt : undefined) ?? until) < until;
}

const pastOf = ({ workings }: Assembly, until: number): number =>
  workings.facts.filter((fact) => isDatedBefore(fact, until)).length;

const turnAt = ({ workings }: Assembly, until: number): boolean =>
  workings.turns.findLast(({ turn }) => turn.startedAt < until)?.turn.rewound ?? false;

/** The rest of the session. Undefined where the facts that came since may change what is before the checkpoint. */
export function resume(
  { earlier, facts, traits, root, isMatched, wasRewound, pending, lastTurn, past }: Checkpoint,
  closed: Float64Array[],
  fresh: Fact[],
  assemble: Assemble,
): Assembly | undefined {
  const known = new Set(traits);
  const isUnsettling = (fact: Fact): boolean =>
    isDatedBefore(fact, earlier.until) || traitsOf(fact).some((trait) => !known.has(trait));
  if (fresh.some(isUnsettling) || usesAny(fresh, closed)) return undefined;

  const rest = assemble([...facts, ...fresh], earlier);
  const { session, workings, learned } = rest;
  // A harness may give a fact its thread, its parent or its time only once it has seen the others.
  const [evidence, given] = [new Set(fresh.map(({ ref }) => ref[0])), new Set(fresh)];
  const related = workings.facts.filter((fact) => evidence.has(fact.ref[0]) && !given.has(fact));
  const taught = new Map(earlier.learned);
  const holds =
    session.root === root &&
    turnAt(rest, earlier.until) === wasRewound &&
    [...learned].every(([model, pricing]) => !pricing || taught.has(model)) &&
    // The next turn or the session's end shows that such a call never ran.
    !(pending.includes("main") && workings.turns.at(-1)?.turn.id !== lastTurn) &&
    !(pending.length > 0 && factsOf(fresh, "session").some(({ ended }) => ended)) &&
    // The message that a request lacks may be one from before the checkpoint.
    !(isMatched && workings.open.some(({ isUnmatched }) => isUnmatched)) &&
    (past === undefined || past === pastOf(rest, earlier.until)) &&
    !usesAny(related, closed);
  return holds ? rest : undefined;
}

/** All but the totals, which are added up as rounds are saved, and what the later stage finds. */
function outline({ session, writes }: Assembly, skipped: Size): string {
  const { usage: _usage, cost: _cost, alerts: _alerts, gaps: _gaps, drift: _drift, counts, ...rest } = session;
  const { unpriced: _unpriced, undercounted: _undercounted, estimated: _estimated, ...counted } = counts;
  const rounds = session.rounds.slice(skipped.rounds);
  const ids = new Set(rounds.map(({ id }) => id));
  return JSON.stringify([
    { ...rest, rounds, turns: session.turns.slice(skipped.turns), threads: session.threads.slice(skipped.threads) },
    counted,
    writes.filter(({ round }) => ids.has(round)),
  ]);
}

export interface Made {
  checkpoint: Checkpoint;
  /** The sorted hashes of the names that were given between the last checkpoint and this one. */
  closed: Float64Array;
}

/**
 * A checkpoint near the end of what was just assembled from `known`, after the checkpoint `from` if there was one.
 * It is tried before it is trusted, as a harness may relate its facts in ways that no name shows.
 */
export function nextCheckpoint(
  known: Fact[],
  assembled: Assembly,
  from: Checkpoint | undefined,
  assemble: Assemble,
  spacing: Spacing,
): Made | undefined {
  const { session, workings } = assembled;
  const cut = known.some(({ type }) => type === "exported") ? undefined : findCut(workings, spacing);
  if (!cut) return undefined;
  const { recent, lasting } = divide(known, workings, leadInStart(cut), cut.first.at);
  if (lasting.length > MAX_LASTING) return undefined;
  const earlier = earlierThan(cut, assembled, from?.earlier);
  const lastListed = cut.leadIn.findLast(({ request }) => request?.facts.some(({ listing }) => listing));
  const waiting = session.rounds
    .slice(0, workings.open.indexOf(cut.first))
    .filter(({ toolCalls }) => toolCalls.some(({ outcome }) => outcome === "pending"));
  const checkpoint: Checkpoint = {
    earlier,
    facts: [...lasting, ...recent],
    traits: [...new Set([...(from?.traits ?? []), ...known.flatMap(traitsOf)])],
    root: session.root,
    isMatched: !lastListed?.isUnmatched,
    wasRewound: turnAt(assembled, earlier.until),
    pending: [...new Set([...(from?.pending ?? []), ...waiting.map(({ kind }) => kind)])],
    lastTurn: workings.turns.at(-1)?.turn.id,
  };
  const [before, after] = [from?.earlier.size ?? NOTHING, earlier.size];
  const skipped = {
    rounds: after.rounds - before.rounds,
    turns: after.turns - before.turns,
    threads: after.threads - before.threads,
  };
  const tried = resume(checkpoint, [], [], assemble);
  if (!tried || outline(tried, NOTHING) !== outline(assembled, skipped)) return undefined;

  const all = [...new Set([...known, ...workings.facts])];
  const isOpen = ({ at = -1 }: Fact): boolean => at >= earlier.until;
  const closing = all.filter(({ at }) => at !== undefined && at < earlier.until);
  const names = new Set(closing.flatMap((fact) => [...namesGiven(fact), promptName(fact.promptId) ?? ""]));
  // The turn that is under way goes on, and an entry that lasts may be built on again.
  const current = workings.turns.findLast(({ turn }) => turn.startedAt < earlier.until);
  for (const { promptId } of [...all.filter(isOpen), current ?? {}]) names.delete(promptName(promptId) ?? "");
  for (const fact of lasting) if (fact.type === "entry") for (const name of namesGiven(fact)) names.delete(name);
  for (const name of ["", ...idleNames(all)]) names.delete(name);
  return {
    checkpoint: { ...checkpoint, past: pastOf(tried, earlier.until) },
    closed: sortedHashes([...names].map(hashOfName)),
  };
}
