// What came of one tool call, and who decided.

import type { ToolCall } from "../../model/calls";
import type { Signals } from "../../model/claims";
import type { Ref } from "../../model/evidence";
import { type FactOf, factsOf } from "../../model/facts";
import type { CallRecord, Harness } from "../../model/interfaces/harness";
import type { Moment } from "../../model/snapshots";
import { firstOf, maxBy } from "../../util/collections";
import { checkOf } from "../fingerprints/check";
import { commitsOf } from "../fingerprints/commits";
import { type Delays, timesOf } from "./call-times";
import { type CallFacts, mergeSignals } from "./calls";
import { effectsOf } from "./effects";

export interface CallSetting extends Pick<CallRecord, "agent" | "invoked"> {
  harness: Harness;
  signals: Signals;
  /** The agent has moved on, so a call with no result will never have one. */
  isOver: boolean;
  sideFiles: Map<string | undefined, Ref>;
  momentAt(at: number): Moment;
}

export function toToolCall(
  { id, facts }: CallFacts,
  { harness, signals, isOver, sideFiles, momentAt, agent, invoked }: CallSetting,
  delays: Delays,
): ToolCall {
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
  const rewritten = rewrittenInput(proposals, gates);
  const isInputLost = !rewritten && gates.some((gate) => gate.rewritten);
  const record = {
    id,
    tool,
    hasResult: results.length > 0,
    isError,
    errorHead: results.some((fact) => fact.isError === false) ? "" : (firstOf(results, (fact) => fact.errorHead) ?? ""),
    signals: mergeSignals([...gates.map((gate) => gate.signals), signals]),
    checked: isInputLost ? undefined : (rewritten ?? proposal)?.checked,
    agent,
    invoked,
  };
  const { outcome, decision, ...mods } = harness.deciding.decideCall(record, momentAt(proposals[0]?.at ?? 0));
  const abandoned = isOver || proposals.some((fact) => fact.cut);
  const call: ToolCall = {
    id,
    tool,
    target: proposal?.target ?? "",
    outcome: outcome ?? (abandoned ? "never_ran" : "pending"),
    failed: outcome === "ran" && isError && !mods.resultBy,
    check:
      outcome === "ran" && !mods.resultBy ? checkOf(proposal?.fingerprint, result?.fingerprint, isError) : undefined,
    commits:
      outcome === "ran"
        ? firstOf(results, (fact) => commitsOf((rewritten ?? proposal)?.fingerprint, fact.fingerprint))
        : undefined,
    decision,
    ...mods,
    parent: firstOf(proposals, (fact) => fact.parent),
    ...timesOf(facts, record, { outcome, decision }, harness, delays),
    refs: {
      rewrittenInput: rewritten?.ref,
      ownOutput: results.find((fact) => fact.channel === "hooks" && !fact.asSent)?.ref,
      input: proposal?.ref,
      result: result?.ref,
      patch: factsOf(facts, "patch")[0]?.ref,
      fullOutput: sideFiles.get(firstOf(results, (fact) => fact.spilledTo)),
    },
  };
  call.effects = effectsOf(call, (rewritten ?? proposal)?.fingerprint, facts);
  if ((rewritten ?? proposal)?.fingerprint?.reads) call.reads = true;
  return call;
}

/** The input that replaced the model's: as a hook printed it, or as it had changed between two of the hooks' events. */
function rewrittenInput(proposals: FactOf<"call">[], gates: FactOf<"gate">[]): FactOf<"call"> | undefined {
  const told = gates.some((gate) => gate.rewritten)
    ? proposals.find(({ stage, channel, quality }) => stage === "started" || (channel === "otel" && quality === 1))
    : undefined;
  const inputs = new Set(gates.flatMap((gate) => (gate.channel === "hooks" ? (gate.alias ?? []) : [])));
  const started = inputs.size > 1 ? proposals.find(({ stage }) => stage === "started") : undefined;
  return started ?? told ?? proposals.findLast(({ stage }) => stage === "rewritten");
}
