// Where a text stood in the requests of one session.

import { SUBAGENT_REPORT } from "../../model/interfaces/harness";
import { roundLabels } from "../../model/timeline";
import {
  type Certainty,
  inAgentLoop,
  isStanding,
  MAIN_THREAD,
  type Piece,
  type Round,
  type Source,
} from "../../model/vocabulary";
import { type Passage, passagesOf, pieceKey, placeIn } from "../../session/context/passages";
import type { SessionContexts } from "../../session/context/session-contexts";
import { firstWith, type Stretch, stretchesOf } from "../../session/context/stretches";
import { uniqueBy } from "../../util/collections";
import type { Span } from "../../util/fold";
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

interface Match extends Excerpt {
  /** Equal for one text in several requests. */
  key: string;
  piece: Piece;
  source: Source;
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
      const key = isStanding(source.kind) ? `${words}\0${repeats.get(words)}` : pieceKey(passage);
      return { key, piece, source, ...excerpt };
    });
}

interface Sighting extends Match {
  first: Round;
  last: Round;
  seen: Map<Stretch, Round>;
  threads: Set<string>;
}

/** In the order in which each thread got them, the main thread first. */
export function hitsIn(contexts: SessionContexts, query: Query): Hit[] {
  const { session } = contexts;
  const found = new Map<string, Sighting>();
  for (const stretch of allStretches(contexts)) {
    for (const passage of passagesOf(withoutOwnAnswers(contexts.of(stretch.last).pieces))) {
      for (const match of matchesIn(passage, query)) {
        const first = firstWith(passage, stretch);
        const sighting = found.get(match.key) ?? { ...match, first, last: first, seen: new Map(), threads: new Set() };
        found.set(match.key, sighting);
        if (!inAgentLoop(first)) continue;
        sighting.threads.add(first.thread);
        if (first.thread !== sighting.first.thread) continue;
        sighting.last = stretch.last;
        if (!sighting.seen.has(stretch)) sighting.seen.set(stretch, first);
      }
    }
  }
  const labels = found.size > 0 ? roundLabels(session) : undefined;
  return [...found.values()].map(({ piece, source, excerpt, match, first, last, seen, threads }): Hit => {
    const thread = session.threads.find(({ id }) => id === first.thread && id !== MAIN_THREAD);
    const isReport =
      source.kind === "tool_result" &&
      piece.call !== undefined &&
      session.threads.some(({ parentCall }) => parentCall === piece.call);
    const recorded = contexts.lane(first.thread).filter((round) => round.history?.length);
    const having = [...seen].flatMap(([{ rounds }, since]) => rounds.slice(rounds.indexOf(since)));
    const lasted = having.length > 0 && having.length === recorded.length - recorded.indexOf(first);
    const ids = new Set(having.map(({ id }) => id));
    const isFleeting =
      !lasted && !recorded.some(({ id }, index) => ids.has(id) && ids.has(recorded[index + 1]?.id ?? ""));
    return {
      session: contexts.session.id,
      firstRound: first.id,
      lastRound: last.id,
      source,
      excerpt,
      match,
      certainty: piece.certainty,
      label: isReport ? SUBAGENT_REPORT : piece.label,
      reason: piece.reason,
      numbers: [labels?.get(first.id) ?? "", labels?.get(last.id) ?? ""],
      lasted,
      ...(isFleeting && having.length > 1 && { onlyIn: having.map(({ id }) => labels?.get(id) ?? "") }),
      threads: [...threads],
      ...(first.thread !== MAIN_THREAD && inAgentLoop(first) && { subagent: thread?.agent ?? "" }),
    };
  });
}
