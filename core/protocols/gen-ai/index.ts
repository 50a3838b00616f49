// Reads the telemetry of any agent that follows the GenAI conventions or OpenInference.

import type { Claim, Signals } from "../../model/claims";
import type { TelemetryRecord } from "../../model/evidence";
import { type Reading, readings } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { digest } from "../../util/digest";
import { operationClaims } from "./claims";
import { genAiOperation } from "./conventions";
import { openInferenceOperation } from "./openinference";
import type { Habits, Operation } from "./operation";
import { callTies, namedSession, traceTies } from "./ties";

/** What a harness's own folder has read in a record, beyond the conventions. */
export interface Extras {
  session?: string;
  /** Kept on the span's fact. */
  signals?: Signals;
  /** `name` is what the record is kept under. */
  claims?(name: string): Claim[];
}

export function operationOf(record: TelemetryRecord, habits?: Habits): Operation | undefined {
  return openInferenceOperation(record) ?? genAiOperation(record, habits);
}

/** A record with no operation gives no fact, though a span may still name the session of its trace. */
export function readOperation(
  harness: Harness,
  operation: Operation | undefined,
  record: TelemetryRecord,
  part: number,
  { session, signals, claims: moreClaims }: Extras = {},
): Reading[] {
  const { type, traceId = "", spanId, parentSpanId, at, endedAt = at } = record;
  const named = session ?? namedSession(record);
  if (!operation && (type === "log" || named === undefined)) return [];
  const isSpan = type === "span" && spanId !== undefined;
  const own = isSpan ? `span:${traceId}:${spanId}` : `event:${digest(JSON.stringify({ ...record, run: undefined }))}`;
  const [name, ties] = traceTies(record, own, named);
  const claims = operation ? operationClaims(operation, record, own, harness) : [];
  if (operation && isSpan)
    claims.push({
      type: "span",
      trace: traceId,
      parent: parentSpanId && `${traceId}:${parentSpanId}`,
      role: operation.role,
      name: (operation.role === "agent" && operation.agent) || record.name,
      endedAt,
      signals,
    });
  if (operation?.role === "model") claims.push(...callTies(name, operation, record));
  const entry = spanId && `${traceId}:${spanId}`;
  const origin = { harness: harness.name, session: name, channel: "otel", at, part, entry } as const;
  return readings(origin, own, [...claims, ...(moreClaims?.(name) ?? []), ...ties]);
}
