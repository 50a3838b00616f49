// Where a text stood in the requests of one session.

import { roundLabels } from "../../model/timeline";
import { type Certainty, inAgentLoop, isStanding, type Piece, type Round, type Source } from "../../model/vocabulary";
import { pieceKey } from "../../session/context/passages";
import type { SessionContexts } from "../../session/context/session-contexts";
import { firstWith, type Stretch, stretchesOf } from "../../session/context/stretches";
import { lineAt } from "../../util/markdown-file";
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
}

/** A file that is read or a list that is printed may match on every line. */
const MAX_LINES = { standing: 10, echo: 1 };

function sourceAt({ source, text }: Piece, offset: number): Source {
  if (source.kind === "tool_result") {
    const numbered = source.path && text.slice(text.lastIndexOf("\n", offset) + 1).match(/^\s*(\d+)[\t→]/);
    return numbered ? { ...source, line: Number(numbered[1]) } : source;
  }
  // A hook's line is that of the script's statement, however many lines it printed.
  return source.line === undefined || source.kind === "hook"
    ? source
    : { ...source, line: source.line + lineAt(text, offset) - 1 };
}

/** A side request is a stretch of its own. They come last, as they mostly repeat the conversation. */
export function allStretches(contexts: SessionContexts): Stretch[] {
  const { rounds } = contexts.session;
  const threads = new Set(rounds.map((round) => round.thread));
  const side = rounds.filter((round) => !inAgentLoop(round) && round.purpose !== "token count");
  return [
    ...[...threads].flatMap((thread) => stretchesOf(contexts.lane(thread))),
    ...side.map((last) => ({ rounds: [last], last })),
  ];
}

export function hitsIn(contexts: SessionContexts, query: Query): Hit[] {
  const found = new Map<
    string,
    {
      piece: Piece;
      match: [number, number];
      first: Round;
      last: Round;
      seen: Map<Stretch, Round>;
      threads: Set<string>;
    }
  >();
  for (const stretch of allStretches(contexts)) {
    for (const piece of withoutOwnAnswers(contexts.of(stretch.last).pieces)) {
      const byLine = new Map(
        query
          .matches(piece.text)
          .slice(0, 200)
          .reverse()
          .map((match) => [lineAt(piece.text, match[0]), match]),
      );
      const matches = [...byLine.values()]
        .sort(([a], [b]) => a - b)
        .slice(0, piece.source.line ? MAX_LINES.standing : MAX_LINES.echo);
      for (const match of matches) {
        const { kind, path, line, hook } = sourceAt(piece, match[0]);
        const key = isStanding(kind)
          ? [kind, path, line, hook, excerptOf(piece.text, match).excerpt].join("\0")
          : pieceKey(piece);
        const first = firstWith(piece, stretch);
        const sighting = found.get(key) ?? { piece, match, first, last: first, seen: new Map(), threads: new Set() };
        found.set(key, sighting);
        if (!inAgentLoop(first)) continue;
        sighting.threads.add(first.thread);
        if (first.thread !== sighting.first.thread) continue;
        sighting.last = stretch.last;
        if (!sighting.seen.has(stretch)) sighting.seen.set(stretch, first);
      }
    }
  }
  const labels = found.size > 0 ? roundLabels(contexts.session) : undefined;
  return [...found.values()].map(({ piece, match, first, last, seen, threads }): Hit => {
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
      source: sourceAt(piece, match[0]),
      ...excerptOf(piece.text, match),
      certainty: piece.certainty,
      label: piece.label,
      reason: piece.reason,
      numbers: [labels?.get(first.id) ?? "", labels?.get(last.id) ?? ""],
      lasted,
      ...(isFleeting && having.length > 1 && { onlyIn: having.map(({ id }) => labels?.get(id) ?? "") }),
      threads: [...threads],
    };
  });
}
