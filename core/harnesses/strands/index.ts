// The Strands Agents SDK, and the harness that is built on it.

import type { TelemetryRecord } from "../../model/evidence";
import type { Fact, Reading } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { operationOf, readOperation } from "../../protocols/gen-ai";
import { genericHarness, identifyAnyCaller, promptFinder } from "../../protocols/generic";
import { inConversations } from "../../protocols/generic/conversations";
import { decideCall, ERROR_MARK } from "./deciding";
import { reminderClaims, splitText } from "./injections";

const PROVIDER = "strands-agents";

function readTelemetry(record: TelemetryRecord, part: number): Reading[] {
  const { "gen_ai.system": system, "gen_ai.provider.name": provider } = record.attributes;
  if (system !== PROVIDER && provider !== PROVIDER) return [];
  // Strands passes on the provider's own count.
  const operation = operationOf(record, { leavesOutCache: (model) => /claude|anthropic|amazon\.nova/i.test(model) });
  const body = operation?.role === "model" ? operation.body : undefined;
  return readOperation(strands, operation, record, part, { claims: () => (body && reminderClaims(body)) ?? [] });
}

function withMarkedError(fact: Fact): Fact {
  const isMarked = fact.type === "result" && fact.channel === "wire" && fact.errorHead?.startsWith(ERROR_MARK);
  return isMarked ? { ...fact, isError: true } : fact;
}

export const strands: Harness = {
  ...genericHarness,
  name: "strands",
  title: "Strands",
  wire: {
    identifyCaller(exchange, body) {
      const claims = reminderClaims(body);
      const caller = claims && identifyAnyCaller(exchange, body);
      return caller && { ...caller, claims };
    },
  },
  telemetry: { read: readTelemetry },
  messages: { splitText, findPrompt: promptFinder(splitText) },
  deciding: { decideCall },
  relate: (facts) => inConversations(facts.map(withMarkedError)),
};
