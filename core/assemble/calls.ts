// Tool calls: which round asked for each, what came of it, and who decided.

import { append, firstOf, groupBy, maxBy } from "../collections";
import { factsOf, type Signals } from "../facts";
import type { Harness } from "../harness";
import type { Ref, ToolCall } from "../vocabulary";
import { type Draft, impliedDraft, Lanes } from "./drafts";
import type { Placed } from "./order";
import type { Request, Requests } from "./requests";

/** All the facts about one call, in order of trust. */
export interface CallFacts {
  id: string;
  facts: Placed[];
}

/** Earlier signals win. */
export function mergeSignals(all: (Signals | undefined)[]): Signals {
  const entries = all.flatMap((signals) => Object.entries(signals ?? {})).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.reverse());
}

/** The order in which the model wrote them. The transcript gives it by its rows, and the others as a position. */
function inModelOrder(calls: CallFacts[]): CallFacts[] {
  const position = ({ facts }: CallFacts): number | undefined =>
    firstOf(factsOf(facts, "call"), (fact) => fact.position);
  const positioned = calls.every((call) => position(call) !== undefined);
  return positioned ? calls.toSorted((a, b) => (position(a) ?? 0) - (position(b) ?? 0)) : calls;
}

/** Where a gateway uses one call id in several responses, each fact belongs to the last of them before it. */
function gatherCalls(facts: Placed[], requests: Requests): CallFacts[] {
  const byId = groupBy(facts, (fact) =>
    fact.type === "call" || fact.type === "result" || fact.type === "gate" ? fact.call : undefined,
  );
  const requestOf = (fact: Placed): Request | undefined =>
    fact.type === "call" && fact.ids ? requests.find(fact.ids) : undefined;
  return [...byId].flatMap(([id, own]) => {
    const askers = [...new Set(own.flatMap((fact) => requestOf(fact) ?? []))].sort((a, b) => a.at - b.at);
    if (askers.length < 2) return { id, facts: own };
    const startOf = (request: Request, { channel }: Placed): number =>
      request.facts.find((fact) => fact.channel === channel)?.at ?? request.at;
    const askerOf = (fact: Placed): Request | undefined =>
      requestOf(fact) ?? askers.findLast((request) => startOf(request, fact) < (fact.at ?? 0));
    return [...groupBy(own, askerOf).values()].map((facts) => ({ id, facts }));
  });
}

/** Gives each call to its round. A call whose request no channel saw implies a round, which is added to the map. */
export function callsByDraft(facts: Placed[], requests: Requests, drafts: Draft[]): Map<Draft, CallFacts[]> {
  const byRequest = new Map(drafts.map((draft) => [draft.request, draft]));
  const lanes = new Lanes(drafts);
  const implied = new Map<string, Draft>();
  const owned = new Map<Draft, CallFacts[]>();

  for (const { id, facts: own } of gatherCalls(facts, requests)) {
    const proposals = factsOf(own, "call");
    const [first] = proposals;
    if (!first) continue;
    const request = firstOf(proposals, (fact) => fact.ids && requests.find(fact.ids));
    // An attempt that was repeated has no round, and the calls that it began were dropped with it.
    if (request && !byRequest.has(request)) continue;
    const batch = firstOf(proposals, (fact) => fact.batch ?? fact.ids?.request) ?? id;
    const byTime = first.channel === "otel" && !first.ids ? lanes.around(first).before : undefined;
    const draft = (request && byRequest.get(request)) ?? byTime ?? implied.get(batch) ?? impliedDraft(batch, first);
    if (!draft.request) implied.set(batch, draft);
    append(owned, draft, { id, facts: own });
  }
  return new Map([...owned].map(([draft, calls]) => [draft, inModelOrder(calls)]));
}

export interface CallSetting {
  harness: Harness;
  signals: Signals;
  /** The agent has moved on, so a call with no result will never have one. */
  isOver: boolean;
  sideFiles: Map<string | undefined, Ref>;
}

export function toToolCall({ id, facts }: CallFacts, { harness, signals, isOver, sideFiles }: CallSetting): ToolCall {
  const proposals = factsOf(facts, "call");
  const proposal = maxBy(proposals, (fact) => fact.quality + Number(fact.target !== "") / 2);
  const results = factsOf(facts, "result");
  const gates = factsOf(facts, "gate");
  // Telemetry's result event has no output, and its span no verdict.
  const result = maxBy(results, (fact) =>
    fact.asSent ? 2 : Number(fact.isError === undefined || fact.channel !== "otel"),
  );
  const isError = firstOf(results, (fact) => fact.isError) ?? false;
  const tool = proposal?.tool ?? "tool";
  const { outcome, decision } = harness.decideCall({
    tool,
    hasResult: results.length > 0,
    isError,
    errorHead: results.some((fact) => fact.isError === false) ? "" : (firstOf(results, (fact) => fact.errorHead) ?? ""),
    signals: mergeSignals([...gates.map((gate) => gate.signals), signals]),
  });
  const abandoned = isOver || proposals.some((fact) => fact.cut);
  return {
    id,
    tool,
    target: proposal?.target ?? "",
    outcome: outcome ?? (abandoned ? "never_ran" : "pending"),
    failed: outcome === "ran" && isError,
    decision,
    durationMs: firstOf(gates, (gate) => gate.durationMs) ?? (outcome === "ran" ? elapsed(facts) : undefined),
    refs: {
      input: proposal?.ref,
      result: result?.ref,
      fullOutput: sideFiles.get(firstOf(results, (fact) => fact.spilledTo)),
    },
  };
}

/** From the call's row to its result's, which includes any wait for approval. */
function elapsed(facts: Placed[]): number | undefined {
  const logged = (type: string): number | undefined =>
    facts.find((fact) => fact.channel === "transcript" && fact.type === type)?.at;
  const [start, end] = [logged("call"), logged("result")];
  return start !== undefined && end !== undefined && end >= start ? end - start : undefined;
}
