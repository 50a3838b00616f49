// A session's main thread as stretches of work, each opened by something that a person typed or did.

import type { ToolCall } from "../../../../model/calls";
import { opensTurn } from "../../../../model/claims";
import { type Fact, factsOf, loadAs } from "../../../../model/facts";
import type { CallFingerprint } from "../../../../model/fingerprints";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Deed } from "../../../../model/remarks";
import type { Round } from "../../../../model/rounds";
import { isAutomatic, MAIN_THREAD, type Turn } from "../../../../model/session";
import { groupBy, indexAtTime, uniqueBy } from "../../../../util/collections";
import { deedsOf, keyOf } from "./deeds";

export interface Act {
  call: ToolCall;
  print?: CallFingerprint;
  deeds: Deed[];
}

export interface Step {
  at: number;
  /** The round at which to show it. */
  round?: Round;
  /** As it was sent. */
  typed: string;
  /** Set where it opens a turn. Otherwise it was typed during one, or at a refusal. */
  turn?: Turn;
  /** The calls that the person refused or cut short just before. */
  stop?: { kind: "refused" | "interrupted"; acts: Act[]; round: Round };
  /** The index of the step that the person went back to, by sending this in its place. */
  replaces?: number;
  /** What followed, up to the next step. `acts` are the calls that ran, those of subagents too. */
  rounds: Round[];
  acts: Act[];
  /** The calls that a rule or a hook stopped. */
  blocked: Act[];
}

const isPersons = ({ decision }: ToolCall): boolean => decision.by === "human" || decision.by === "host";

function stopIn(round: Round, acts: Act[]): Step["stop"] {
  const refused = acts.filter(({ call }) => call.outcome === "denied" && isPersons(call));
  // The calls after a refused one are dropped with it.
  if (refused.length > 0) {
    const isCutShort = refused[0]?.call.decision.mechanism === "interrupt";
    return { kind: isCutShort ? "interrupted" : "refused", acts: refused.slice(0, 1), round };
  }
  if (round.end?.mechanism !== "interrupt") return undefined;
  const unfinished = acts.filter(({ call }) => call.outcome !== "ran" || call.failed);
  return { kind: "interrupted", acts: unfinished.length > 0 ? unfinished : acts, round };
}

/** By a prompt's fact, the log entry that it follows. Two prompts follow the same one after a rewind. */
function parentsOf(facts: readonly Fact[]): Map<string, string | undefined> {
  const parents = new Map(factsOf(facts, "entry").map(({ entry, parent }) => [entry, parent]));
  const prompts = factsOf(facts, "prompt").filter((fact) => opensTurn(fact) && fact.entry);
  return new Map(prompts.map(({ ref, entry }) => [ref.join(), parents.get(entry)]));
}

export function stepsOf({ session, load, harness }: Contexts, facts: readonly Fact[]): Step[] {
  const prints = new Map(factsOf(facts, "call").map(({ ref, fingerprint }) => [ref.join(), fingerprint]));
  const actsOf = ({ toolCalls }: Round): Act[] =>
    toolCalls.map((call) => {
      const print = prints.get(call.refs.input?.join() ?? "");
      return { call, print, deeds: deedsOf(call, print, session) };
    });
  const ran = ({ call }: Act): boolean => call.outcome === "ran";
  const parents = parentsOf(facts);
  const sentAfter = new Map<string, number>();
  const byTurn = groupBy(session.rounds, ({ kind, thread, turn }) =>
    kind === "main" && thread === MAIN_THREAD ? turn : undefined,
  );
  const steps: Step[] = [];
  let stop: Step["stop"];
  const open = (step: Omit<Step, "rounds" | "acts" | "blocked" | "stop">): void => {
    steps.push({ ...step, stop, rounds: [], acts: [], blocked: [] });
    stop = undefined;
  };
  const closeStop = (): void => stop && open({ at: stop.round.startedAt, round: stop.round, typed: "" });

  for (const turn of session.turns) {
    const rounds = byTurn.get(turn.id) ?? [];
    const isLocal = turn.origin === "command" && rounds.length === 0 && !turn.prompt.startsWith("!");
    if (!isAutomatic(turn) && !isLocal) {
      const parent = parents.get(turn.ref?.join() ?? "");
      const replaces = parent ? sentAfter.get(parent) : undefined;
      if (parent) sentAfter.set(parent, steps.length);
      const typed = loadAs(load, "prompt", turn.ref)?.content ?? turn.prompt;
      open({ at: turn.startedAt, round: rounds[0] ?? steps.at(-1)?.rounds.at(-1), typed, turn, replaces });
    }
    for (const round of rounds) {
      closeStop();
      const acts = actsOf(round);
      steps.at(-1)?.rounds.push(round);
      steps.at(-1)?.acts.push(...acts.filter(ran));
      steps.at(-1)?.blocked.push(...acts.filter(({ call }) => call.outcome === "denied" && !isPersons(call)));
      stop = stopIn(round, acts);
      const said = acts.flatMap(
        ({ call }) => (!harness.tools.questions?.includes(call.tool) && call.decision.said) || [],
      );
      const steers = round.marks.flatMap(({ kind, text }) => (kind === "steer" ? text : []));
      for (const typed of [...said.slice(0, 1), ...steers]) open({ at: round.startedAt, round, typed });
    }
  }
  closeStop();
  for (const round of session.rounds.filter(({ kind }) => kind === "subagent"))
    steps[indexAtTime(steps, round.startedAt, ({ at }) => at)]?.acts.push(...actsOf(round).filter(ran));
  return steps;
}

/** Each once. */
export function deedsIn(acts: Act[]): Deed[] {
  return uniqueBy(
    acts.flatMap(({ deeds }) => deeds),
    keyOf,
  );
}
