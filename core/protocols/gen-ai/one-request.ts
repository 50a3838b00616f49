// One model call may be on record as a span, a span within that, log records and an exchange through the proxy.

import { type Fact, factsOf, type Request } from "../../model/facts";
import { allTokens } from "../../model/usage";
import { pairRequests } from "./pairing";
import type { SpanTree } from "./span-tree";

const linkOf = (fact: Fact): string | undefined => ("ids" in fact ? fact.ids?.link : undefined);
const withFacet = (facts: Fact[], facet: string): Request[] =>
  factsOf(facts, "request").filter((request) => request.facet === facet);

/** A framework's span and the provider library's span within it. The inner one is nearer to what was sent. */
export function withoutWrappers(facts: Fact[], tree: SpanTree): Fact[] {
  const wrappers = tree.above("model");
  return facts.filter((fact) => {
    const span = linkOf(fact) ? tree.of(fact) : undefined;
    return !(span?.role === "model" && wrappers.has(span));
  });
}

/** Gives log records the ids, and the place in the tree, of the call that they tell of. */
export function joinLogs(facts: Fact[]): Fact[] {
  const [spans, logs] = [withFacet(facts, "span"), withFacet(facts, "log")];
  if (logs.length === 0) return facts;
  const byEntry = new Map(spans.map((span) => [span.entry, span]));
  const loose = logs.filter(({ entry, answered }) => answered && !byEntry.has(entry));
  const { twins } = pairRequests(loose, spans, facts);
  const homes = new Map<string | undefined, Request>();
  // The messages are logged before the call, and may be exported before its answer is.
  const answers = new Map<string | undefined, Request>();
  for (const log of logs.toReversed()) {
    const answer = log.answered ? log : (answers.get(log.entry) ?? answers.get(undefined) ?? log);
    const home = byEntry.get(log.entry) ?? twins.get(answer) ?? answer;
    homes.set(log.ids.link, home);
    if (log.answered) answers.set(log.entry, log);
  }
  return facts.map((fact) => {
    const home = homes.get(linkOf(fact));
    if (!home || !("ids" in fact)) return fact;
    return { ...fact, entry: home.entry, ids: { message: home.ids.message ?? fact.ids?.message, link: home.ids.link } };
  });
}

/** The proxy has the exact request, response and usage. Telemetry keeps the say on thread, turn and time. */
export function joinWire(facts: Fact[]): Fact[] {
  const told = [...withFacet(facts, "log"), ...withFacet(facts, "span")];
  const calls = [...new Map(told.map((request) => [request.ids.link, request])).values()];
  const { twins, skew } = pairRequests(calls, withFacet(facts, "exchange"), facts);
  if (twins.size === 0) return facts;
  const exchanges = new Map([...twins].map(([call, exchange]) => [call.ids.link, exchange]));
  const threads = new Map([...twins].map(([{ thread }, { ref }]) => [ref[0], thread]));
  // The attempts that a provider's library made within one span carry the same conversation.
  const byHistory = new Map([...twins].map(([{ thread }, { history }]) => [history, thread]));
  for (const { ref, history } of withFacet(facts, "exchange"))
    if (!threads.has(ref[0])) threads.set(ref[0], byHistory.get(history));

  return facts.flatMap((fact): Fact | [] => {
    if (fact.channel === "wire") {
      const moved = { ...fact, at: (fact.at ?? 0) + skew, thread: threads.get(fact.ref[0]) ?? fact.thread };
      return moved.type === "request" ? { ...moved, startedAt: moved.at, endedAt: (moved.endedAt ?? 0) + skew } : moved;
    }
    const exchange = exchanges.get(linkOf(fact));
    if (!exchange) return fact;
    if (fact.type !== "request") return [];
    const { history: _history, lineage: _lineage, sizes: _sizes, opens: _opens, stopReason: _stop, ...rest } = fact;
    return {
      ...rest,
      ids: exchange.ids,
      usage: exchange.usage && allTokens(exchange.usage) > 0 ? undefined : fact.usage,
    };
  });
}
