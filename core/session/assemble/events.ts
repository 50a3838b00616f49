// Puts what happens between requests (hook runs and marks) at the round that it belongs to.

import type { Decision } from "../../model/decisions";
import type { Ref } from "../../model/evidence";
import { type FactOf, factsOf, type LoadFact, loadAs, timeOf } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import type { Mark, Round } from "../../model/rounds";
import type { Turn } from "../../model/session";
import { MAIN_THREAD } from "../../model/session";
import type { Moment } from "../../model/snapshots";
import { groupBy, once } from "../../util/collections";
import { mostTrusted, type Placed } from "../order";
import type { Draft, Lanes } from "./drafts";
import type { TurnDraft, Turns } from "./turns";

export interface Timeline {
  lanes: Lanes;
  turns: Turns;
  draftOfCall: Map<string | undefined, Draft>;
  carrierOf(fact: Placed): Carrier | undefined;
}

export interface TypedMark {
  fact: Placed;
  mark: Mark;
  call?: string;
}

/** The rounds on either side of a fact within its turn. */
export function locate(fact: Placed, { lanes, turns }: Timeline): { before?: Draft; after?: Draft; turn?: TurnDraft } {
  const { before, after } = lanes.around(fact);
  if (fact.thread !== MAIN_THREAD) return { before, after };
  const turn = turns.of(fact.channel === "transcript" ? undefined : fact.promptId, fact.at ?? 0, fact.entry);
  const within = (draft: Draft | undefined): Draft | undefined =>
    draft?.round.turn === turn?.turn.id ? draft : undefined;
  return { before: within(before), after: turn ? within(after) : after, turn };
}

/** One run can leave several rows: its output and what was made of that, or its failure and a summary. */
function distinctRuns(runs: Placed<FactOf<"hook">>[]): Placed<FactOf<"hook">>[] {
  const occasions = groupBy(runs, (run) => `${run.occasion ?? run.event}:${run.call ?? run.entry}`);
  const repeated = new Set(
    [...occasions.values()].flatMap((together) => {
      const hasOutput = together.some((run) => run.command && !run.silent);
      const hasHalt = together.some((run) => run.halts);
      return together.filter(
        (run) => !run.command && (run.outcome === "passed" ? hasOutput : run.outcome === "blocked" && hasHalt),
      );
    }),
  );
  return runs.filter((run) => !repeated.has(run));
}

type HookFact = Placed<FactOf<"hook">>;

/** How an entry in a list of runs is known to tell of the same run as a record of its own, the surest way first. */
const SAME_RUN: ((listed: HookFact, own: HookFact) => boolean)[] = [
  ({ command, silent }, own) =>
    command !== undefined && command === own.command && (silent || own.outcome !== "passed"),
  ({ command, complaint }, own) => !command && complaint !== undefined && complaint === own.complaint,
  // A list may word an error otherwise, or only count it.
  ({ command, outcome }, own) => !command && outcome !== "passed" && outcome === own.outcome,
];

/** The runs of one step, each once. A record stands for one named entry of a list at most, and for one error. */
function withoutListedTwice(runs: HookFact[]): HookFact[] {
  const [entries, own] = [new Set(runs.filter(({ listed }) => listed)), runs.filter(({ listed }) => !listed)];
  const [byName, byError] = [new Map<HookFact, HookFact>(), new Map<HookFact, HookFact>()];
  for (const isSame of SAME_RUN)
    for (const entry of entries) {
      const taken = entry.command ? byName : byError;
      const twin = own.find((run) => !taken.has(run) && run.event === entry.event && isSame(entry, run));
      if (!twin) continue;
      entries.delete(entry);
      taken.set(twin, entry);
      if (!entry.silent) byError.set(twin, entry);
    }
  const timed = (run: HookFact): HookFact => ({
    ...run,
    durationMs: run.durationMs ?? (byName.get(run) ?? byError.get(run))?.durationMs,
  });
  return runs.filter((run) => !run.listed || entries.has(run)).map(timed);
}

export function placeHooks(facts: Placed[], timeline: Timeline): void {
  const feedback = new Set(factsOf(facts, "aftermath").flatMap(({ overruledBy }) => overruledBy?.detail ?? []));
  const steps = groupBy(distinctRuns(mostTrusted(factsOf(facts, "hook"))), (fact) => {
    const { before, after, turn } = locate(fact, timeline);
    const draft = timeline.draftOfCall.get(fact.call) ?? (fact.leads ? (after ?? before) : (before ?? after));
    draft?.facts.push(fact);
    return draft?.round ?? (turn ?? timeline.turns.of(undefined, fact.at ?? 0) ?? timeline.turns.list[0])?.turn;
  });
  for (const [step, own] of steps)
    for (const fact of withoutListedTwice(own)) {
      const {
        event,
        occasion,
        followsCall,
        command,
        exitCode,
        durationMs,
        count,
        verdict,
        rewrites,
        halts,
        leads,
        ref,
      } = fact;
      // Older lists do not tell a failure from an objection, but only an objection is passed on to the model.
      const outcome = fact.listed && fact.complaint && feedback.has(fact.complaint) ? "blocked" : fact.outcome;
      const call = timeline.draftOfCall.has(fact.call) ? fact.call : undefined;
      step.hooks.push({
        event,
        occasion,
        followsCall,
        command,
        call,
        outcome,
        exitCode,
        durationMs,
        count,
        verdict,
        rewrites,
        halts,
        leads,
        ref,
      });
    }
}

/** The round whose request a fact was read from, and the round before that. */
export interface Carrier {
  own: Draft;
  before?: Draft;
  /** What is new in the request was in one that failed, or is sent again in the attempt that follows. */
  isRepeat: boolean;
}

export function carriersIn(lanes: Lanes): (fact: Placed) => Carrier | undefined {
  const recordOf = ({ ref, part }: Placed): string => `${ref[0]}:${part}`;
  const carriers = once(() => {
    const found = new Map<string, Carrier>();
    for (const lane of lanes.all())
      for (const [index, own] of lane.entries()) {
        const before = lane[index - 1];
        const note = (facts: Placed[], isRepeat: boolean): void => {
          for (const fact of facts) found.set(recordOf(fact), { own, before, isRepeat });
        };
        for (const attempt of own.request?.attempts ?? []) note(attempt.facts, true);
        note(own.request?.facts ?? [], before?.round.state === "failed");
      }
    return found;
  });
  return (fact) => (fact.channel === "transcript" ? undefined : carriers().get(recordOf(fact)));
}

/** `typed` are those that were made from prompts. One that is about a call follows that call's round. */
export function placeMarks(facts: Placed[], typed: TypedMark[], timeline: Timeline, load: LoadFact): void {
  const files = new Map<string | undefined, Ref>(factsOf(facts, "file").map(({ name, ref }) => [name, ref]));
  const logged = [...groupBy(factsOf(facts, "mark"), ({ mark }) => mark.kind).values()]
    .flatMap(mostTrusted)
    .map((fact): TypedMark => {
      const text = loadAs(load, "file", files.get(fact.spilledTo))?.content;
      return { fact, mark: text ? { ...fact.mark, text } : fact.mark };
    });
  for (const { fact, mark, call } of [...logged, ...typed].sort((a, b) => timeOf(a.fact) - timeOf(b.fact))) {
    const carrier = timeline.carrierOf(fact);
    if (carrier?.isRepeat && fact.type === "mark") continue;
    const { before: earlier, turn } = locate(fact, timeline);
    const carried = carrier?.before?.round.turn === carrier?.own.round.turn ? carrier?.before : undefined;
    const before = timeline.draftOfCall.get(call) ?? (carrier ? carried : earlier);
    before?.facts.push(fact);
    (before?.round ?? (turn ?? timeline.turns.list[0])?.turn)?.marks.push(mark);
  }
}

/** Gives each end that a hook brought about the place where that hook is defined. */
export function citeHooks(steps: (Round | Turn)[], { provenance }: Harness, momentAt: (at: number) => Moment): void {
  for (const step of steps) {
    const cited = (decision: Decision): Decision => {
      const command =
        decision.source?.hook ??
        step.hooks.find((run) => (run.halts || run.outcome === "blocked") && run.command)?.command;
      if (!["hook", "prompt_hook"].includes(decision.mechanism) || !command) return decision;
      return {
        ...decision,
        source: provenance?.locateHook(command, momentAt(step.startedAt)) ?? { kind: "hook", hook: command },
      };
    };
    const { end } = step;
    if (end) step.end = { ...cited(end), overruledBy: end.overruledBy && cited(end.overruledBy) };
  }
}
