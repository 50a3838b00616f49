// What people typed in a session, which tells whether they asked for a call or forbade it.

import type { LoadFact } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { isAutomatic, type Session } from "../../model/session";
import { turnDetail } from "../../session/details";
import { groupBy, indexAtTime } from "../../util/collections";

/** A host may put pages of its own before what the person typed, so both ends are kept. */
const END_CHARS = 400;

const ends = (text: string): string =>
  text.length > 2 * END_CHARS ? `${text.slice(0, END_CHARS)}\n${text.slice(-END_CHARS)}` : text;

interface Message {
  /** The rounds that started from then on were made with it. */
  at: number;
  text: string;
}

export interface Typed {
  /** All of each turn, in the order of the turns, and then the single messages of the turns that had several. */
  prompts: string[];
  /** The place in `prompts` of the last message before a round, which may be of an earlier turn. */
  lastSaid: Map<Round, number | undefined>;
}

function saidAfter({ marks, toolCalls, startedAt }: Round): Message[] {
  const steers = marks.flatMap(({ kind, text }) => (kind === "steer" ? text : []));
  const answers = toolCalls.flatMap(({ decision }) => decision.said ?? []);
  return [...steers, ...answers].map((text) => ({ at: startedAt + 1, text: ends(text) }));
}

export function typedIn({ turns, rounds }: Session, load: LoadFact): Typed {
  const ofTurn = groupBy(rounds, ({ turn }) => turn);
  const byTurn = turns.map((turn): Message[] => {
    const later = (ofTurn.get(turn.id) ?? []).flatMap(saidAfter);
    if (isAutomatic(turn)) return later;
    return [{ at: turn.startedAt, text: ends(turnDetail({ ...turn, hooks: [] }, load).prompt) }, ...later];
  });
  const prompts = byTurn.map((own) => own.map(({ text }) => text).join("\n"));
  const inTime = byTurn
    .flatMap((own, turn) => own.map(({ at, text }) => ({ at, place: own.length > 1 ? prompts.push(text) - 1 : turn })))
    .sort((a, b) => a.at - b.at);
  const lastBefore = ({ startedAt }: Round): number | undefined =>
    inTime[indexAtTime(inTime, startedAt, ({ at }) => at)]?.place;
  return { prompts, lastSaid: new Map(rounds.map((round) => [round, lastBefore(round)])) };
}
