// Spans are read one by one, children first. Only together do they show threads, turns and which records are one call.

import { type Fact, factsOf } from "../../model/facts";
import { MAIN_THREAD } from "../../model/session";
import { joinLogs, joinWire, withoutWrappers } from "./one-request";
import { type Span, SpanTree } from "./span-tree";
import { withNamedCalls } from "./unnamed-calls";

const idOf = ({ entry = "" }: Span): string => entry.slice(entry.indexOf(":") + 1);

function inThreads(facts: Fact[], tree: SpanTree): Fact[] {
  const isAgent = ({ role }: Span): boolean => role === "agent";
  const acts = (span: Span): boolean => isAgent(span) || span.role === "tool";
  const callers = new Set(tree.spans.map((span) => span.role === "model" && tree.ancestors(span).find(acts)));
  // An agent within one that calls no model, such as a workflow, is doing the main work.
  const isSubagent = (span: Span): boolean =>
    isAgent(span) && tree.ancestors(span).some((outer) => outer.role === "tool" || callers.has(outer));
  const callOf = new Map(factsOf(facts, "gate").map((gate) => [tree.of(gate), gate.call]));
  const threads = new Map<Span, Fact>();

  const placeOf = (span: Span): Pick<Fact, "thread" | "promptId"> => {
    const path = [span, ...tree.ancestors(span)];
    const turn = path.findLast(isAgent);
    const promptId = turn && !isSubagent(turn) ? idOf(turn) : undefined;
    // A model that a tool asks is a subagent too, with or without a span that says so.
    const head = path.find(
      (outer) => isSubagent(outer) || (outer !== span && outer.role === "tool" && callers.has(outer)),
    );
    if (!head) return { thread: MAIN_THREAD, promptId };
    const thread = `agent-${idOf(head)}`;
    const starter = isAgent(head) ? tree.ancestors(head).find(acts) : head;
    const parentCall = starter && callOf.get(starter);
    const agent = isAgent(head) ? head.name : undefined;
    threads.set(head, {
      ...head,
      type: "thread",
      key: `${head.key}:thread`,
      thread,
      agent,
      parentCall,
      role: undefined,
    });
    return { thread, promptId };
  };
  const places = new Map<Span | undefined, object>(tree.spans.map((span) => [span, placeOf(span)]));
  return [...facts.map((fact) => ({ ...fact, ...places.get(tree.of(fact)) })), ...threads.values()];
}

/** `facts` are in order, each once. */
export function relateSpans(facts: Fact[]): Fact[] {
  if (!facts.some((fact) => fact.type === "span" || (fact.type === "request" && fact.facet === "log"))) return facts;
  const tree = new SpanTree(facts);
  // With no model call there is nothing to replay.
  if (!facts.some(({ type }) => type === "request")) return facts.filter((fact) => !tree.of(fact));
  return withNamedCalls(joinWire(inThreads(joinLogs(withoutWrappers(facts, tree)), tree)));
}
