// Puts what happens between requests (hook runs and marks) at the round that it belongs to.

import { type FactOf, factsOf } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import type { Moment } from "../../model/snapshots";
import type { Decision, Round, Turn } from "../../model/vocabulary";
import { type HookRun, MAIN_THREAD } from "../../model/vocabulary";
import { groupBy } from "../../util/collections";
import { mostTrusted, type Placed } from "../order";
import type { Draft, Lanes } from "./drafts";
import type { TurnDraft, Turns } from "./turns";

export interface Timeline {
  lanes: Lanes;
  turns: Turns;
  draftOfCall: Map<string | undefined, Draft>;
}

/** The rounds on either side of a fact within its turn. */
export function locate(fact: Placed, { lanes, turns }: Timeline): { before?: Draft; after?: Draft; turn?: TurnDraft } {
  const { before, after } = lanes.around(fact);
  if (fact.thread !== MAIN_THREAD) return { before, after };
  const turn = turns.of(fact.channel === "transcript" ? undefined : fact.promptId, fact.at ?? 0);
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

export function placeHooks(facts: Placed[], timeline: Timeline): void {
  const summaries: [HookRun[], HookRun][] = [];
  for (const fact of distinctRuns(mostTrusted(factsOf(facts, "hook")))) {
    const { event, command, outcome, exitCode, durationMs, count, verdict, rewrites, halts, leads, ref } = fact;
    const ofCall = timeline.draftOfCall.get(fact.call);
    const run: HookRun = {
      event,
      occasion: fact.occasion,
      followsCall: fact.followsCall,
      command,
      call: ofCall && fact.call,
      outcome,
      exitCode,
      durationMs,
      count,
      verdict,
      rewrites,
      halts,
      leads,
      ref,
    };
    const { before, after, turn } = locate(fact, timeline);
    const draft = ofCall ?? (fact.leads ? (after ?? before) : (before ?? after));
    draft?.facts.push(fact);
    const runs = draft?.round.hooks ?? turn?.turn.hooks ?? [];
    if (!fact.call && (fact.silent || (outcome === "blocked" && durationMs !== undefined))) summaries.push([runs, run]);
    else runs.push(run);
  }
  for (const [runs, run] of summaries) {
    const told = runs.find(
      (other) => other.event === run.event && other.command === run.command && other.outcome !== "unknown",
    );
    if (told) told.durationMs ??= run.durationMs;
    else runs.push(run);
  }
}

export function placeMarks(facts: Placed[], timeline: Timeline): void {
  const chosen = new Set([...groupBy(factsOf(facts, "mark"), ({ mark }) => mark.kind).values()].flatMap(mostTrusted));
  for (const fact of [...chosen].sort((a, b) => (a.at ?? 0) - (b.at ?? 0))) {
    const { before, turn } = locate(fact, timeline);
    before?.facts.push(fact);
    (before?.round ?? (turn ?? timeline.turns.list[0])?.turn)?.marks.push(fact.mark);
  }
}

/** Gives each end that a hook brought about the place where that hook is defined. */
export function citeHooks(steps: (Round | Turn)[], { provenance }: Harness, momentAt: (at: number) => Moment): void {
  for (const step of steps) {
    const cited = (decision: Decision): Decision => {
      const command =
        decision.source?.hook ??
        step.hooks.find((run) => (run.halts || run.outcome === "blocked") && run.command)?.command;
      if (decision.mechanism !== "hook" || !command) return decision;
      return {
        ...decision,
        source: provenance?.locateHook(command, momentAt(step.startedAt)) ?? { kind: "hook", hook: command },
      };
    };
    const { end } = step;
    if (end) step.end = { ...cited(end), overruledBy: end.overruledBy && cited(end.overruledBy) };
  }
}
