// Telemetry may not say which of the model's calls a tool's span, or a result in the next request, belongs to.

import { type Fact, type FactOf, factsOf, timeOf } from "../../model/facts";
import { MAIN_THREAD } from "../../model/session";
import { groupBy, indexAtTime } from "../../util/collections";
import { UNNAMED_CALL } from "./claims";

const recordOf = ({ ref, part }: Fact): string => `${ref[0]}:${part}`;
const isUnnamed = (call: string): boolean => call.startsWith(UNNAMED_CALL);

/** Finds the latest request of a fact's thread that began by some time, and the calls in its response. */
function askerFinder(facts: Fact[]): (fact: Fact, at: number) => { stopReason?: string; asked: FactOf<"call">[] } {
  const distinct = new Map(factsOf(facts, "call").map((call) => [`${call.ids?.link}:${call.call}`, call]));
  const proposals = groupBy(distinct.values(), ({ ids }) => ids?.link);
  const requests = factsOf(facts, "request").sort((a, b) => timeOf(a) - timeOf(b));
  const lanes = groupBy(requests, ({ thread = MAIN_THREAD, kind }) => (kind === "auxiliary" ? undefined : thread));
  return ({ thread = MAIN_THREAD }, at) => {
    const lane = lanes.get(thread) ?? [];
    const asker = lane[indexAtTime(lane, at, timeOf)];
    return { stopReason: asker ? asker.stopReason : "end_turn", asked: proposals.get(asker?.ids.link ?? "") ?? [] };
  };
}

/** A name that is undefined drops its call. */
function renamed(facts: Fact[], names: Map<string | undefined, string | undefined>): Fact[] {
  return facts.flatMap((fact): Fact | [] => {
    if (fact.type === "thread" && names.has(fact.parentCall))
      return { ...fact, parentCall: names.get(fact.parentCall) };
    if (!("call" in fact) || !names.has(fact.call)) return fact;
    const call = names.get(fact.call);
    return call === undefined ? [] : { ...fact, call };
  });
}

/** A run is the first call of its tool in the latest response. One that no response asked for was made by code. */
function withNamedRuns(facts: Fact[]): Fact[] {
  const askerOf = askerFinder(facts);
  const calls = factsOf(facts, "call");
  const proposed = new Set(calls.flatMap(({ ids, call }) => (ids ? call : [])));
  const runs = calls.filter(({ ids, channel }) => !ids && channel === "otel");
  const taken = new Set(runs.map(({ call }) => call));
  const names = new Map<string | undefined, string | undefined>();
  const strays = new Set<Fact>();
  for (const run of runs.filter(({ call }) => !proposed.has(call))) {
    const { stopReason, asked } = askerOf(run, timeOf(run));
    const hasId = !isUnnamed(run.call);
    const open = asked.filter(({ tool, call }) => tool === run.tool && !taken.has(call) && (!hasId || isUnnamed(call)));
    const own = open.find(({ target }) => target === run.target) ?? open[0];
    if (own) {
      taken.add(own.call);
      names.set(hasId ? own.call : run.call, hasId ? run.call : own.call);
    } else if (hasId && asked.length > 0) strays.add(run);
    else if (!hasId && (asked.length > 0 || stopReason === "end_turn")) names.set(run.call, undefined);
  }
  // The span of the request that asked for it was lost, so it must not go to the one before.
  const placed = facts.map((fact) => (fact.type === "call" && strays.has(fact) ? { ...fact, ids: {} } : fact));
  return renamed(placed, names);
}

/** A request answers the calls of the response before it in their order. */
function withNamedResults(facts: Fact[]): Fact[] {
  const askerOf = askerFinder(facts);
  const known = new Set(factsOf(facts, "call").map(({ call }) => call));
  const unknown = factsOf(facts, "result").filter(({ call, channel }) => channel === "otel" && !known.has(call));
  const names = new Map<string | undefined, string | undefined>();
  const byRecord = groupBy(unknown, recordOf);
  for (const records of groupBy(factsOf(facts, "request"), ({ ids }) => ids.link).values())
    for (const record of records) {
      const results = byRecord.get(recordOf(record)) ?? [];
      const { asked } = askerOf(record, Math.min(...records.map(timeOf)) - 1);
      if (asked.length === results.length)
        for (const [index, { call }] of results.entries()) names.set(call, asked[index]?.call);
    }
  return renamed(facts, names);
}

export function withNamedCalls(facts: Fact[]): Fact[] {
  return withNamedResults(withNamedRuns(facts));
}
