// Spans are read one by one, children first. Only together do they show threads, turns and which records are one call.

import type { Fact } from "../../model/facts";
import { joinLogs, joinWire, withoutWrappers } from "./one-request";
import { SpanTree } from "./span-tree";
import { inThreads } from "./threads";
import { withNamedCalls } from "./unnamed-calls";

/** `facts` are in order, each once. */
export function relateSpans(facts: Fact[]): Fact[] {
  if (!facts.some((fact) => fact.type === "span" || (fact.type === "request" && fact.facet === "log"))) return facts;
  const tree = new SpanTree(facts);
  // With no model call there is nothing to replay.
  if (!facts.some(({ type }) => type === "request")) return facts.filter((fact) => !tree.of(fact));
  return withNamedCalls(joinWire(inThreads(joinLogs(withoutWrappers(facts, tree)), tree)));
}
