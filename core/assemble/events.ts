// Puts what happens between requests (hook runs, marks, the ends of turns) at the round that it belongs to.

import { groupBy } from "../collections";
import { type FactOf, factsOf } from "../facts";
import { type Decision, type HookRun, MAIN_THREAD, type Round } from "../vocabulary";
import type { Draft, Lanes } from "./drafts";
import { mostTrusted, type Placed } from "./order";
import { said } from "./requests";
import type { TurnDraft, Turns } from "./turns";

export interface Timeline {
  lanes: Lanes;
  turns: Turns;
  draftOfCall: Map<string | undefined, Draft>;
}

/** The rounds on either side of a fact within its turn. */
function locate(fact: Placed, { lanes, turns }: Timeline): { before?: Draft; after?: Draft; turn?: TurnDraft } {
  const { before, after } = lanes.around(fact);
  if (fact.thread !== MAIN_THREAD) return { before, after };
  const turn = turns.of(fact.channel === "transcript" ? undefined : fact.promptId, fact.at ?? 0);
  const within = (draft: Draft | undefined): Draft | undefined =>
    draft?.round.turn === turn?.turn.id ? draft : undefined;
  return { before: within(before), after: turn ? within(after) : after, turn };
}

/** One run can leave several rows: its output and what was made of that, or its failure and a summary. */
function distinctRuns(runs: Placed<FactOf<"hook">>[]): Placed<FactOf<"hook">>[] {
  const occasions = groupBy(runs, (run) => `${run.event.split(":", 1)}:${run.call ?? run.entry}`);
  const repeated = new Set(
    [...occasions.values()].flatMap((together) => {
      const hasOutput = together.some((run) => run.command && !run.silent);
      return together.filter((run) => hasOutput && !run.command && run.outcome === "passed");
    }),
  );
  return runs.filter((run) => !repeated.has(run));
}

export function placeHooks(facts: Placed[], timeline: Timeline): void {
  const summaries: [HookRun[], HookRun][] = [];
  for (const fact of distinctRuns(mostTrusted(factsOf(facts, "hook")))) {
    const { event, command, outcome, exitCode, durationMs, count, leads, ref } = fact;
    const ofCall = timeline.draftOfCall.get(fact.call);
    const run: HookRun = {
      event,
      command,
      call: ofCall && fact.call,
      outcome,
      exitCode,
      durationMs,
      count,
      leads,
      ref,
    };
    const { before, after, turn } = locate(fact, timeline);
    const draft = ofCall ?? (fact.leads ? (after ?? before) : (before ?? after));
    draft?.facts.push(fact);
    const runs = draft?.round.hooks ?? turn?.turn.hooks ?? [];
    if (fact.silent && !fact.call) summaries.push([runs, run]);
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

function naturalEnd({ round, request }: Draft): Decision | undefined {
  if (round.toolCalls.length > 0) return undefined;
  if (round.state === "failed") return request && said(request, "end");
  if (round.stopReason === "refusal")
    return { by: "model", mechanism: "refusal", certainty: "reported", detail: "The model declined to go on." };
  if (round.stopReason === "end_turn" || round.stopReason === "stop_sequence")
    return { by: "model", mechanism: "end_turn", certainty: "reported" };
  // Many client versions log a response before its stop reason arrives.
  const looksFinal = round.state === "answered" && round.stopReason === undefined && round.text !== "";
  return looksFinal ? { by: "model", mechanism: "end_turn", certainty: "inferred" } : undefined;
}

function settleEnd(draft: Draft, next: Round | undefined): void {
  const { round } = draft;
  const isLastOfTurn = next === undefined || next.turn !== round.turn;
  if (isLastOfTurn || round.stopReason === "end_turn") round.end ??= naturalEnd(draft);
  if (round.end?.mechanism === "hook" && round.toolCalls.some(({ decision }) => decision.mechanism === "prompt_hook")) {
    round.end = { ...round.end, by: "mixed", mechanism: "prompt_hook", certainty: "inferred" };
  }
  const objection = round.hooks.find((hook) => hook.outcome === "blocked" && !hook.call);
  if (!isLastOfTurn && round.end && objection) {
    const source = { kind: "hook", hook: objection.command } as const;
    round.end = { ...round.end, overruledBy: { by: "rule", mechanism: "hook", certainty: "reported", source } };
  }
}

export function placeEnds(facts: Placed[], timeline: Timeline): void {
  for (const fact of factsOf(facts, "end")) {
    const { before, turn } = locate(fact, timeline);
    const last = fact.thread === MAIN_THREAD && turn ? timeline.lanes.lastOfTurn(MAIN_THREAD, turn.turn.id) : before;
    // The loop went on after it, so it ended nothing.
    if (fact.channel === "transcript" && last !== before) continue;
    last?.facts.push(fact);
    const ended = last?.round ?? turn?.turn;
    if (ended) ended.end ??= fact.decision;
  }
  for (const lane of timeline.lanes.all()) {
    for (const [index, draft] of lane.entries()) settleEnd(draft, lane[index + 1]?.round);
  }
}
