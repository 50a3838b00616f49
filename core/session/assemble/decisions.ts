// Who started each turn, and what came of each round's calls.

import { harnessOf } from "../../harnesses";
import type { Ref } from "../../model/evidence";
import { factsOf } from "../../model/facts";
import type { Thread } from "../../model/session";
import type { Moment } from "../../model/snapshots";
import { groupBy } from "../../util/collections";
import type { Placed } from "../order";
import { loggedAt } from "./call-times";
import { type CallFacts, mergeSignals } from "./calls";
import type { Draft } from "./drafts";
import { Invocations, type InvokedSoFar } from "./invoked";
import { toToolCall } from "./tool-call";
import type { Turns } from "./turns";

/** Returns what had been invoked before each round. */
export function decideSteps(
  facts: Placed[],
  drafts: Draft[],
  calls: Map<Draft, CallFacts[]>,
  turns: Turns,
  threads: Thread[],
  momentAt: (at: number) => Moment,
  invokedEarlier?: InvokedSoFar,
): Map<Draft, InvokedSoFar> {
  const about = factsOf(facts, "session");
  const harness = harnessOf(facts);
  const sideFiles = new Map<string | undefined, Ref>(factsOf(facts, "file").map((file) => [file.name, file.ref]));
  const threadOfCall = new Map(threads.toReversed().map((thread) => [thread.parentCall, thread.id]));
  const hooksOfCall = groupBy(factsOf(facts, "hook"), (run) => run.call);
  const turnsById = new Map(turns.list.map((draft) => [draft.turn.id, draft]));
  const lastTurn = turns.list.at(-1);
  const hasEnded = about.some((fact) => fact.ended && fact.promptId === lastTurn?.promptId);
  const lastOfThread = new Map(
    drafts.flatMap((draft) => (draft.request && draft.round.kind !== "auxiliary" ? [[draft.round.thread, draft]] : [])),
  );
  const agents = new Map(threads.map(({ id, agent }) => [id, agent]));
  const invocations = new Invocations(harness, invokedEarlier);
  const invokedBefore = new Map<Draft, InvokedSoFar>();
  const sessionSignals = mergeSignals(about.map((fact) => fact.signals));
  for (const { turn, facts: own } of turns.list)
    turn.start =
      harness.deciding.decideStart?.(turn.origin, mergeSignals([...own.map((fact) => fact.signals), sessionSignals])) ??
      turn.start;

  for (const [index, draft] of drafts.entries()) {
    const { round } = draft;
    invokedBefore.set(draft, invocations.soFar());
    const turn = turnsById.get(round.turn ?? "");
    const promptHook = drafts[index + 1]?.round.purpose === "prompt hook";
    const signals = mergeSignals([...(turn?.facts.map((fact) => fact.signals) ?? []), sessionSignals, { promptHook }]);
    const wasFollowed = draft.request !== undefined && lastOfThread.get(round.thread) !== draft;
    const isOver = hasEnded || wasFollowed || (round.kind === "main" && turn !== lastTurn);
    const own = calls.get(draft) ?? [];
    const [agent, invoked] = [agents.get(round.thread), invocations.during(turn?.turn)];
    const ends = own.flatMap((call) => loggedAt(call.facts, "result") ?? []).sort((a, b) => a - b);
    for (const call of own) {
      const delays = { ends, hooks: hooksOfCall.get(call.id) ?? [] };
      const toolCall = toToolCall(call, { harness, signals, isOver, sideFiles, momentAt, agent, invoked }, delays);
      invocations.note(toolCall, turn?.turn);
      toolCall.thread = threadOfCall.get(call.id);
      round.toolCalls.push(toolCall);
      draft.facts.push(...call.facts);
    }
  }
  return invokedBefore;
}
