// Where a text stood in the requests of one session.

import type { Piece } from "../../model/context";
import type { Ref } from "../../model/evidence";
import { SUBAGENT_REPORT } from "../../model/interfaces/harness";
import { inAgentLoop, type Round } from "../../model/rounds";
import { MAIN_THREAD } from "../../model/session";
import { type Certainty, isStanding, type Source } from "../../model/sources";
import { roundLabels } from "../../model/timeline";
import { type Passage, passagesOf, pieceKey, placeIn } from "../../session/context/passages";
import type { SessionContexts } from "../../session/context/session-contexts";
import { type Sieve, sift } from "../../session/context/sifting";
import { firstWith, type Stretch, stretchesOf } from "../../session/context/stretches";
import { extended, once, sum, uniqueBy } from "../../util/collections";
import { digest } from "../../util/digest";
import type { Span } from "../../util/fold";
import { remembered } from "../../util/memo";
import { withoutOwnAnswers } from "./own-answers";
import { type Excerpt, excerptOf, type Query } from "./query";

export interface Hit extends Excerpt {
  session: string;
  firstRound: string;
  lastRound: string;
  /** `line` is that of the match. */
  source: Source;
  certainty: Certainty;
  label?: string;
  reason?: string;
  /** The two rounds as the replay numbers them. */
  numbers: [first: string, last: string];
  /** It stayed in every request of its thread from the first on. */
  lasted: boolean;
  /** Set where each request that had it was followed by one that did not: the numbers of those rounds. */
  onlyIn?: string[];
  /** The threads that had it. */
  threads: string[];
  /** Set where the main thread did not have it: the type of the first subagent that did, or empty if that is not known. */
  subagent?: string;
}

/** False where the search index shows that a row of a log lacks the text. */
export type MayHold = (ref: Ref) => boolean;

/** A file that is read or a list that is printed may match on every line. */
const MAX_LINES = { standing: 10, echo: 1 };
const MAX_MATCHES = 200;

/** A side request is a stretch of its own. They come last, as they mostly repeat the conversation. */
export function allStretches(contexts: SessionContexts): Stretch[] {
  const { rounds } = contexts.session;
  const threads = new Set([MAIN_THREAD, ...rounds.map((round) => round.thread)]);
  const side = rounds.filter((round) => !inAgentLoop(round) && round.purpose !== "token count");
  return [
    ...[...threads].flatMap((thread) => stretchesOf(contexts.lane(thread))),
    ...side.map((last) => ({ rounds: [last], last })),
  ];
}

interface Match extends Excerpt, Pick<Piece, "source" | "certainty" | "label" | "reason" | "call"> {
  /** Equal for one text in several requests. */
  key: string;
}

/** The first on each line. */
function matchesIn(passage: Passage, query: Query): Match[] {
  const { text } = passage;
  const lineOf = ([start]: Span): number => text.lastIndexOf("\n", start);
  const most = passage.pieces.some(({ source }) => source.line) ? MAX_LINES.standing : MAX_LINES.echo;
  const repeats = new Map<string, number>();
  return uniqueBy(query.matches(text).slice(0, MAX_MATCHES), lineOf)
    .slice(0, most)
    .map((match) => {
      const { piece, source } = placeIn(passage, match);
      const excerpt = excerptOf(text, match);
      // A rule is known by its words, as its line moves with each edit above it.
      const words = [source.kind, source.path, source.hook, excerpt.excerpt].join("\0");
      repeats.set(words, (repeats.get(words) ?? 0) + 1);
      const key = isStanding(source.kind) ? `${words}\0${repeats.get(words)}` : digest(pieceKey(passage));
      const { certainty, label, reason, call } = piece;
      // A copy, as a part of a text keeps all of it in memory.
      return { key, source, certainty, label, reason, call, ...structuredClone(excerpt) };
    });
}

interface Sighting extends Match {
  first: Round;
  last: Round;
  /** With the first round of each that had it. */
  seen: [Stretch, Round][];
  threads: string[];
}

function sightingsIn(contexts: SessionContexts, query: Query, mayHold: MayHold): Sighting[] {
  const found = new Map<string, Sighting>();
  const sieve: Sieve = { row: ({ ref }) => mayHold(ref), file: ({ text }) => query.isIn(text) };
  const note = (match: Match, first: Round, stretch: Stretch): void => {
    const sighting: Sighting = found.get(match.key) ?? extended(match, { first, last: first, seen: [], threads: [] });
    found.set(match.key, sighting);
    if (!inAgentLoop(first)) return;
    if (!sighting.threads.includes(first.thread)) sighting.threads = sighting.threads.concat(first.thread);
    if (first.thread !== sighting.first.thread) return;
    sighting.last = stretch.last;
    if (sighting.seen.at(-1)?.[0] !== stretch) sighting.seen = sighting.seen.concat([[stretch, first]]);
  };
  for (const stretch of allStretches(contexts))
    for (const { pieces, isWanted } of sift(contexts, stretch.last, sieve))
      for (const passage of passagesOf(withoutOwnAnswers(pieces).filter(isWanted)))
        for (const match of matchesIn(passage, query)) note(match, firstWith(passage, stretch), stretch);
  return [...found.values()];
}

/** `places` are those of the thread's recorded rounds. `only` is set where no round that had it is followed by another. */
function stayOf({ first, seen }: Sighting, places: Map<Round, number>): { lasted: boolean; only?: Round[] } {
  const at = (round: Round): number => places.get(round) ?? -1;
  const count = sum(seen, ([{ last }, since]) => at(last) - at(since) + 1);
  const lasted = count > 0 && count === places.size - at(first);
  const starts = seen.map(([, since]) => since);
  const isApart = starts.every((round, index) => index === 0 || at(round) > at(starts[index - 1] ?? round) + 1);
  return { lasted, only: !lasted && count === starts.length && isApart ? starts : undefined };
}

/** In the order in which each thread got them, the main thread first. */
export function hitsIn(contexts: SessionContexts, query: Query, mayHold: MayHold): Hit[] {
  const { session } = contexts;
  const labels = once(() => roundLabels(session));
  const numberOf = ({ id }: Round): string => labels().get(id) ?? "";
  const agents = new Map(session.threads.map(({ id, agent }) => [id, agent]));
  const delegating = new Set(session.threads.flatMap(({ parentCall }) => parentCall ?? []));
  const lanes = new Map<string, Map<Round, number>>();
  const placesIn = (thread: string): Map<Round, number> =>
    remembered(lanes, thread, () => {
      const recorded = contexts.lane(thread).filter((round) => round.history?.length);
      return new Map(recorded.map((round, place) => [round, place]));
    });
  return sightingsIn(contexts, query, mayHold).map((sighting): Hit => {
    const { source, excerpt, match, certainty, label, reason, call, first, last, threads } = sighting;
    const isReport = source.kind === "tool_result" && call !== undefined && delegating.has(call);
    const { lasted, only = [] } = stayOf(sighting, placesIn(first.thread));
    return {
      session: session.id,
      firstRound: first.id,
      lastRound: last.id,
      source,
      excerpt,
      match,
      certainty,
      label: isReport ? SUBAGENT_REPORT : label,
      reason,
      numbers: [numberOf(first), numberOf(last)],
      lasted,
      ...(only.length > 1 && { onlyIn: only.map(numberOf) }),
      threads,
      ...(first.thread !== MAIN_THREAD && inAgentLoop(first) && { subagent: agents.get(first.thread) ?? "" }),
    };
  });
}
