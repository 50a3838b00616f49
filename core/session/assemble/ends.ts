// Who ended each turn.

import { type Decision, UNKNOWN_DECISION } from "../../model/decisions";
import { type FactOf, factsOf } from "../../model/facts";
import { MAIN_THREAD, type Thread } from "../../model/session";
import { groupBy, sum } from "../../util/collections";
import type { Placed } from "../order";
import type { Draft } from "./drafts";
import { locate, type Timeline } from "./events";
import { said } from "./requests";

type Aftermath = Placed<FactOf<"aftermath">>;

const UNEXPLAINED: Decision = { ...UNKNOWN_DECISION, detail: "The turn stops here, and no record says why." };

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

function settleEnd(draft: Draft, isLastOfTurn: boolean, aftermath: Aftermath[]): void {
  const { round } = draft;
  // The feedback itself does not say that a model gave it.
  const objections = aftermath.flatMap(({ overruledBy }) => overruledBy ?? []);
  const feedback = objections.find(({ by }) => by === "mixed") ?? objections[0];
  if (isLastOfTurn || round.stopReason === "end_turn" || feedback) round.end ??= naturalEnd(draft);
  if (isLastOfTurn) round.end ??= aftermath.find((fact) => fact.end)?.end;
  const refusal = round.toolCalls.find(({ decision }) => decision.mechanism === "prompt_hook")?.decision;
  if (round.end?.mechanism === "hook" && refusal)
    round.end = { ...round.end, by: "mixed", mechanism: "prompt_hook", certainty: "inferred", source: refusal.source };
  const objection = round.hooks.find((hook) => hook.outcome === "blocked" && !hook.call);
  if (isLastOfTurn || !round.end || !(objection ?? feedback)) return;
  const hook = objection?.command ?? feedback?.source?.hook;
  const source = feedback?.mechanism === "goal" ? undefined : ({ kind: "hook", hook } as const);
  round.end = {
    ...round.end,
    overruledBy: {
      by: "rule",
      mechanism: "hook",
      certainty: objection?.count ? "inferred" : "reported",
      ...feedback,
      source,
    },
  };
}

/** A request tells of the round before its own. A transcript's row follows the round that it tells of. */
function aftermathByDraft(facts: Placed[], timeline: Timeline): Map<Draft, Aftermath[]> {
  return groupBy(factsOf(facts, "aftermath"), (fact) =>
    fact.channel === "transcript" ? locate(fact, timeline).before : timeline.carrierOf(fact)?.before,
  );
}

/** The client leaves no record of a stop at its budget, but it tells the model in each round how much is left. */
function endAtBudgets(facts: Placed[], drafts: Draft[], { turns, lanes }: Timeline): void {
  const budgets = groupBy(factsOf(facts, "budget"), (fact) => turns.of(fact.promptId, fact.at ?? 0)?.turn.id);
  for (const [turn, own] of budgets) {
    const last = lanes.lastOfTurn(MAIN_THREAD, turn);
    const remaining = Math.min(...own.map((fact) => fact.remaining));
    const since = drafts.filter(({ round, at }) => round.turn === turn && at >= (last?.at ?? 0));
    if (!last || last.round.end || sum(since, ({ round }) => round.cost ?? 0) < remaining) continue;
    const end: Decision = {
      by: "rule",
      mechanism: "max_budget",
      certainty: "inferred",
      detail: "It cost more than was left of the budget.",
    };
    last.round.end = end;
    for (const call of last.round.toolCalls) if (call.outcome === "pending") call.outcome = "never_ran";
  }
}

/** Whatever ended the round also stopped the calls that had not started. */
function explainUnrun({ round }: Draft): void {
  const broken: Decision = {
    by: "api",
    mechanism: "api_error",
    certainty: "inferred",
    detail: "The response broke off before the call was whole.",
  };
  const cause = round.end && round.end.by !== "unknown" ? round.end : round.state === "failed" ? broken : undefined;
  for (const call of round.toolCalls)
    if (cause && call.outcome === "never_ran" && call.decision.by === "unknown")
      call.decision = { ...cause, certainty: "inferred" };
}

/** A subagent's own records do not say that it was stopped. Its caller is told. */
function endSubagents(facts: Placed[], drafts: Draft[], threads: Thread[]): void {
  for (const { call, end } of factsOf(facts, "delegated")) {
    const thread = threads.find(({ parentCall }) => parentCall === call);
    const last = drafts.findLast(({ round }) => round.kind === "subagent" && round.thread === thread?.id);
    if (last) last.round.end ??= end;
  }
}

export function placeEnds(facts: Placed[], drafts: Draft[], threads: Thread[], timeline: Timeline): void {
  for (const fact of factsOf(facts, "end")) {
    const { before, turn } = locate(fact, timeline);
    const last = fact.thread === MAIN_THREAD && turn ? timeline.lanes.lastOfTurn(MAIN_THREAD, turn.turn.id) : before;
    // The loop went on after it, so it ended nothing.
    if (fact.channel === "transcript" && last !== before) continue;
    last?.facts.push(fact);
    const ended = last?.round ?? turn?.turn;
    if (ended) ended.end ??= fact.decision;
  }
  const aftermath = aftermathByDraft(facts, timeline);
  for (const lane of timeline.lanes.all())
    for (const [index, draft] of lane.entries())
      settleEnd(
        draft,
        index === lane.length - 1 || lane[index + 1]?.round.turn !== draft.round.turn,
        aftermath.get(draft) ?? [],
      );
  endSubagents(facts, drafts, threads);
  endAtBudgets(facts, drafts, timeline);
  for (const lane of timeline.lanes.all()) {
    for (const [index, draft] of lane.entries()) {
      const next = lane[index + 1]?.round;
      if (next && next.turn !== draft.round.turn && draft.round.turn) draft.round.end ??= UNEXPLAINED;
      explainUnrun(draft);
    }
  }
}
