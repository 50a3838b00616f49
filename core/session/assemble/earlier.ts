// What a session's earlier rounds leave to its later ones, so that those can be assembled without them.

import type { Pricing } from "../../model/pricing";
import { MAIN_THREAD, type Session } from "../../model/session";
import { type Copies, countCopies } from "../context/copies";
import type { Placed } from "../order";
import { addWork, type WorkSoFar } from "../work";
import type { Learned } from "./costs";
import type { Draft } from "./drafts";
import type { InstructionState } from "./instructions";
import type { InvokedSoFar } from "./invoked";
import { type Summed, tallyOf } from "./summary";
import type { TurnDraft } from "./turns";
import type { Measured } from "./windows";
import { type Asked, askedIn } from "./writes";

/** How many of each a part of a session has. */
export type Size = Record<"rounds" | "turns" | "threads", number>;

export const NOTHING: Size = { rounds: 0, turns: 0, threads: 0 };

/** Plain data, as it is stored. */
export interface Earlier {
  /** When the first of the later rounds was under way. */
  until: number;
  size: Size;
  tally: Summed;
  work: WorkSoFar;
  asked?: Asked;
  invoked?: InvokedSoFar;
  measured: Measured;
  instructions?: InstructionState;
  /** Of the main thread. */
  copies?: Copies;
  learned: [model: string, pricing: Pricing][];
}

/** What an assembly went through on its way to the session. */
export interface Workings {
  facts: Placed[];
  drafts: Draft[];
  /** Those of the drafts that became the session's rounds. */
  open: Draft[];
  turns: TurnDraft[];
  invoked: Map<Draft, InvokedSoFar>;
  measured(cut: Cut): Measured;
  instructions?(draft: Draft): InstructionState | undefined;
}

/** A place in a session. */
export interface Cut {
  /** The first round after it, which is of the main thread. */
  first: Draft;
  /** The last rounds before it. They are assembled again with the later ones, which look back at them. */
  leadIn: Draft[];
}

/** `from` is what the session itself was assembled after. */
export function earlierThan(
  cut: Cut,
  { session, workings, learned }: { session: Session; workings: Workings; learned: Learned },
  from?: Earlier,
): Earlier {
  const { first } = cut;
  const rounds = session.rounds.slice(0, workings.open.indexOf(first));
  const turns = session.turns.filter(({ startedAt }) => startedAt < first.at);
  const started = new Set(rounds.map(({ thread }) => thread));
  const later = new Set(session.rounds.slice(rounds.length).flatMap(({ toolCalls }) => toolCalls.map(({ id }) => id)));
  const spawned = session.spawned?.filter(({ call }) => !later.has(call));
  const { size = NOTHING } = from ?? {};
  const copies = new Map<string | undefined, Copies>([[MAIN_THREAD, { ...from?.copies }]]);
  countCopies(
    workings.facts.filter(({ at = -1 }) => at >= (from?.until ?? 0) && at < first.at),
    copies,
  );
  return {
    until: first.at,
    size: {
      rounds: size.rounds + rounds.length,
      turns: size.turns + turns.length,
      threads: size.threads + session.threads.filter(({ id }) => started.has(id)).length,
    },
    tally: { ...tallyOf(rounds, turns, from?.tally), channels: session.channels, spawned },
    work: addWork({ ...session, rounds }, from?.work),
    asked: askedIn({ rounds, turns }, from?.asked).at(-1),
    invoked: workings.invoked.get(first),
    measured: workings.measured(cut),
    instructions: workings.instructions?.(first),
    copies: copies.get(MAIN_THREAD),
    learned: [...learned].flatMap(([model, pricing]) => (pricing ? [[model, pricing]] : [])),
  };
}
