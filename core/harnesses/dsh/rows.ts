// A session's events, from its log or from the telemetry that mirrors it. Only a log's first row names the session, so
// its rows are kept under a name made from its path. Each event's first fact holds the hints for its replay.

import type { Claim, Signals } from "../../model/claims";
import type { TelemetryRecord } from "../../model/evidence";
import { type Origin, type Reading, readings } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { tie } from "../../protocols/wire/ties";
import { digest } from "../../util/digest";
import { isObject, type JsonObject, number, object, text } from "../../util/json";
import { readEvent } from "./events";
import { DSH, SERVICE } from "./names";

const EVENT_TYPE = /^[a-z-]+\/[a-z/-]+$|^(?:text|reasoning|tool-call)-chunks$/;

function eventReadings(origin: Origin, seq: number, signals: Signals, claims: Claim[]): Reading[] {
  const entry = `${origin.session}:${seq}`;
  return readings({ ...origin, entry }, entry, [
    { type: "session", signals: { ...signals, seq: `${seq}` } },
    ...claims,
  ]);
}

function replacement(surfaceOp: unknown): Signals {
  const { op, start, end, startSeq = start, endSeq = end } = object(surfaceOp);
  return op === "replace" ? { from: `${startSeq}`, to: `${endSeq}` } : {};
}

function headerReadings(row: JsonObject, id: string, origin: Origin): Reading[] {
  const parent = text(row.parentSession);
  // A fork that the user made has a parent too, but is a session of its own.
  const isSubagent = row.origin === "subagent" || (number(row.delegationDepth) ?? 0) > 0;
  const signals = { event: "session", id, format: `${row.version}`, seed: number(row.seedLength)?.toString() };
  return eventReadings({ ...origin, at: number(row.createdAt) }, -1, signals, [
    { type: "session", project: text(row.cwd) },
    tie(origin.session, id, "named"),
    ...(parent && isSubagent ? [tie(id, parent, "named")] : []),
  ]);
}

const idInHeader = (row: JsonObject): string | undefined =>
  row.type === "session" && number(row.createdAt) !== undefined ? text(row.id) : undefined;

export function isLogRow(row: JsonObject): boolean {
  return idInHeader(row) !== undefined || (EVENT_TYPE.test(text(row.type) ?? "") && isObject(row.data));
}

export function readRow(harness: Harness, row: JsonObject, path: string, line: number): Reading[] | undefined {
  if (!isLogRow(row)) return undefined;
  const [event = "", id] = [text(row.type), idInHeader(row)];
  const session = `dsh-log-${digest(path)}`;
  const origin: Origin = { harness: DSH, session, channel: "transcript", at: number(row.time), part: line };
  if (id) return headerReadings(row, id, origin);
  const found = readEvent(harness, event, object(row.data));
  if (!found) return [];
  const signals = { event, ...found.hints, ...replacement(row.surfaceOp) };
  return eventReadings(origin, number(row.seq) ?? line - 2, signals, found.claims ?? []);
}

export function readTelemetry(harness: Harness, record: TelemetryRecord, part: number): Reading[] {
  const { attributes, service, version, at, body } = record;
  const [session, event] = [text(attributes["session.id"]), text(attributes["event.type"])];
  const seq = number(attributes["event.seq"]);
  if (service !== SERVICE || !session || !event || seq === undefined) return [];
  const found = readEvent(harness, event, object(body));
  if (!found) return [];
  const parent = text(attributes["session.parent_id"]);
  return eventReadings(
    { harness: DSH, session, channel: "otel", at, part },
    seq,
    { event, ...found.hints, seed: number(attributes["session.seed_length"])?.toString() },
    [
      ...(found.claims ?? []),
      ...(event === "turn/start"
        ? [{ type: "session", version, project: text(attributes["session.cwd"]) } as const]
        : []),
      ...(event === "subagent/descriptor" && parent ? [tie(session, parent, "named")] : []),
    ],
  );
}
