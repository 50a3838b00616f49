// A stretch is a run of rounds whose requests each only add to the one before. Its last request holds them all.

import type { Piece, TracedContext } from "../../model/context";
import { inAgentLoop, type Round } from "../../model/rounds";
import { groupBy, indexAtTime } from "../../util/collections";
import { pieceKey } from "./passages";

/** What it takes of a session's contexts to show a request, which an exported page has too. */
export interface Requests {
  lane(thread: string): Round[];
  of(round: Round): Pick<TracedContext, "pieces" | "fidelity" | "missing" | "isWhole">;
}

export interface Stretch {
  rounds: Round[];
  last: Round;
}

export function stretchesOf(lane: Round[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const round of lane) {
    const current = stretches.at(-1);
    if (!round.history?.length) continue;
    if (current && round.history.extends) Object.assign(current, { last: round }).rounds.push(round);
    else stretches.push({ rounds: [round], last: round });
  }
  return stretches;
}

/** The first round of the stretch whose request had the piece. */
export function firstWith({ message = -1 }: Piece, { rounds, last }: Stretch): Round {
  return rounds[indexAtTime(rounds, message, (round) => round.history?.length ?? 0) + 1] ?? last;
}

/** A round's pieces, each with the round since which it has been in the window without a break. */
export function withEntries(contexts: Requests, round: Round): Piece[] {
  const lane = inAgentLoop(round) ? contexts.lane(round.thread) : [round];
  const stretches = stretchesOf(lane.slice(0, lane.findIndex(({ id }) => id === round.id) + 1));
  const pieces = contexts.of(round).pieces.map((piece) => ({ ...piece, entered: round.id }));
  let open: { piece: Piece; copy: Piece }[] = pieces.map((piece) => ({ piece, copy: piece }));
  for (const [age, stretch] of stretches.toReversed().entries()) {
    if (age > 0) {
      // A text that occurs several times is matched copy for copy, in order.
      const earlier = groupBy(contexts.of(stretch.last).pieces, pieceKey);
      open = open.flatMap(({ piece }) => {
        const copy = earlier.get(pieceKey(piece))?.shift();
        return copy ? { piece, copy } : [];
      });
    }
    for (const { piece, copy } of open) piece.entered = firstWith(copy, stretch).id;
    open = open.filter(({ piece }) => piece.entered === stretch.rounds[0]?.id);
    if (open.length === 0) break;
  }
  return pieces;
}
