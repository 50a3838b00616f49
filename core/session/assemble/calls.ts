// Tool calls: the facts about each, and which round asked for it.

import type { Signals } from "../../model/claims";
import { factsOf } from "../../model/facts";
import { append, firstOf, groupBy } from "../../util/collections";
import type { Placed } from "../order";
import { type Draft, impliedDraft, Lanes } from "./drafts";
import type { Request, Requests } from "./requests";

/** All the facts about one call, in order of trust. */
export interface CallFacts {
  id: string;
  facts: Placed[];
}

/** Earlier signals win. */
export function mergeSignals(all: (Signals | undefined)[]): Signals {
  const merged: Signals = {};
  for (const signals of all)
    for (const name in signals) if (signals[name] !== undefined) merged[name] ??= signals[name];
  return merged;
}

/** The order in which the model wrote them. The transcript gives it by its rows, and the others as a position. */
function inModelOrder(calls: CallFacts[]): CallFacts[] {
  const position = ({ facts }: CallFacts): number | undefined =>
    firstOf(factsOf(facts, "call"), (fact) => fact.position);
  const positioned = calls.every((call) => position(call) !== undefined);
  return positioned ? calls.toSorted((a, b) => (position(a) ?? 0) - (position(b) ?? 0)) : calls;
}

/** Each call is followed by those that it made. */
function inNestedOrder(calls: CallFacts[]): CallFacts[] {
  if (calls.length < 2) return calls;
  const ids = new Set<string | undefined>(calls.map(({ id }) => id));
  const made = groupBy(calls, ({ facts }) => {
    const parent = firstOf(factsOf(facts, "call"), (fact) => fact.parent);
    return ids.has(parent) ? parent : "";
  });
  return inModelOrder(made.get("") ?? []).flatMap((call) => [call, ...inModelOrder(made.get(call.id) ?? [])]);
}

/** Gives the call that a fact is about, also where it has only an alias. */
function callFinder(facts: Placed[]): (fact: Placed) => string | undefined {
  const named = groupBy(factsOf(facts, "gate"), (gate) => (gate.call ? gate.alias : undefined));
  return (fact) => {
    if (fact.type === "call" || fact.type === "result" || fact.type === "patch") return fact.call;
    if (fact.type !== "gate") return undefined;
    if (fact.call) return fact.call;
    const alike = named.get(fact.alias ?? "")?.filter(({ promptId }) => promptId === fact.promptId);
    return (alike?.findLast(({ at = 0 }) => at <= (fact.at ?? 0)) ?? alike?.[0])?.call;
  };
}

/** Where a gateway uses one call id in several responses, each fact belongs to the last of them before it. */
function gatherCalls(facts: Placed[], requests: Requests): CallFacts[] {
  const byId = groupBy(facts, callFinder(facts));
  const requestOf = (fact: Placed): Request | undefined =>
    fact.type === "call" && fact.ids ? requests.find(fact.ids) : undefined;
  return [...byId].flatMap(([id, own]) => {
    const askers = [...groupBy(own, requestOf).keys()].sort((a, b) => a.at - b.at);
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
    const byTime = (first.channel === "otel" || first.unasked) && !first.ids ? lanes.around(first).before : undefined;
    const draft = (request && byRequest.get(request)) ?? byTime ?? implied.get(batch) ?? impliedDraft(batch, first);
    if (!draft.request) implied.set(batch, draft);
    append(owned, draft, { id, facts: own });
  }
  return new Map([...owned].map(([draft, calls]) => [draft, inNestedOrder(calls)]));
}
