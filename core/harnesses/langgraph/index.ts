// LangGraph. Its requests look like any other client's, so only its spans name it.

import { type Decision, UNKNOWN_DECISION } from "../../model/decisions";
import { type Fact, factsOf, timeOf } from "../../model/facts";
import type { CallRecord, Harness, Verdict } from "../../model/interfaces/harness";
import { MAIN_THREAD } from "../../model/session";
import { type Span, SpanTree } from "../../protocols/gen-ai/span-tree";
import { genericHarness } from "../../protocols/generic";
import { groupBy, indexAtTime, maxBy } from "../../util/collections";
import { preview } from "../../util/text";
import { readTelemetry } from "./telemetry";

const [START, END] = ["__start__", "__end__"];
/** These too may give a single word at the end of a node. */
const NOT_AN_EDGE = /Parser|Prompt/;

const byCode = (mechanism: string): Decision => ({ by: "rule", mechanism, certainty: "inferred" });

/** Steps often share a millisecond, with one another and with the next request. Their keys keep them in order. */
function stepMark(node: Span, order: number, at: number, text: string, mechanism: string): Fact {
  const key = `step:${String(node.signals?.step).padStart(9, "0")}:${order}:${node.entry}`;
  return { ...node, type: "mark", key, at: at - 0.5, mark: { kind: "step", text, start: byCode(mechanism) } };
}

function withSteps(facts: Fact[]): Fact[] {
  const tree = new SpanTree(facts);
  const busy = new Set([...tree.above("model"), ...tree.above("tool")]);
  const children = groupBy(tree.spans, ({ parent }) => parent);
  const requests = factsOf(facts, "request").sort((a, b) => timeOf(a) - timeOf(b));
  const traced = new Set(requests.flatMap(({ channel, ids }) => (channel === "otel" ? ids.link : [])));
  // A node may call a provider's library directly, which only the proxy sees.
  const untraced = requests.filter(({ ids }) => !traced.has(ids.link));
  const latest = (among: typeof requests, at: number): (typeof requests)[number] | undefined =>
    among[indexAtTime(among, at, timeOf)];
  const main = requests.filter(({ thread = MAIN_THREAD, stopReason }) => thread === MAIN_THREAD && stopReason);

  const steps = tree.spans.flatMap((node): Fact[] => {
    const name = node.signals?.node;
    if (typeof name !== "string") return [];
    const asked = latest(untraced, node.endedAt);
    const isCode = name !== START && !busy.has(node) && !(asked && timeOf(asked) >= timeOf(node));
    const ran = isCode ? [stepMark(node, 0, timeOf(node), `${name} ran as code`, "graph_node")] : [];
    const edge = maxBy(children.get(node.entry ?? "")?.toReversed() ?? [], timeOf);
    const chose = edge && !busy.has(edge) && !NOT_AN_EDGE.test(edge.name) ? edge.signals?.chose : undefined;
    if (!edge || !chose) return ran;
    const text = `${name === START ? "start" : name} → ${chose === END ? "end" : chose}`;
    const isOutermost = !tree.ancestors(node).some(({ signals }) => signals?.node);
    const cutsShort = chose === END && isOutermost && latest(main, timeOf(edge))?.stopReason === "tool_use";
    const end: Fact = {
      ...edge,
      type: "end",
      key: `${edge.key}:end`,
      decision: { ...byCode("graph_edge"), detail: text },
    };
    return [...ran, stepMark(node, 1, timeOf(edge), text, "graph_edge"), ...(cutsShort ? [end] : [])];
  });
  return [...facts, ...steps];
}

const INVALID = /^Error: (Tool ".*" not found|\S+ is not a valid tool|Received tool input did not match)/;

/** A node that answers a call without running its tool has refused it. */
function decideCall({ hasResult, isError, errorHead, signals }: CallRecord): Verdict {
  const { executed, answeredBy, tracesTools } = signals;
  if (!executed && INVALID.test(errorHead))
    return { outcome: "invalid", decision: { by: "rule", mechanism: "input_validation", certainty: "inferred" } };
  // Where no tool has a span, the graph may well run its tools as plain functions.
  if (executed || answeredBy === undefined || !(isError || tracesTools))
    return { outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION };
  return {
    outcome: "denied",
    decision: {
      by: "rule",
      mechanism: "graph_node",
      certainty: "inferred",
      detail: `${answeredBy ? `The node ${answeredBy}` : "A node"} answered without running the tool: ${preview(errorHead)}`,
      doubt: isError && tracesTools ? undefined : "The node may have run it as a plain function, which leaves no span.",
    },
  };
}

export const langGraph: Harness = {
  ...genericHarness,
  name: "langgraph",
  title: "LangGraph",
  wire: undefined,
  telemetry: { read: (record, part) => readTelemetry(langGraph, record, part) },
  deciding: { decideCall },
  relate: withSteps,
};
