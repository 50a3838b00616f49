// Whose each record in a piece of evidence is, and the piece without some of them.

import type { Evidence } from "../model/evidence";
import type { Reading } from "../model/facts";
import { blankExport } from "../protocols/otlp/blank";
import { decodeDataPoints, decodeTelemetry } from "../protocols/otlp/decode";
import { firstOf, groupBy } from "../util/collections";
import { type JsonObject, object, parseJson, text } from "../util/json";
import { MASK } from "../util/masked-text";
import { decodeText } from "../util/text";
import { readEvidence } from "./read-evidence";

export interface OwnedRecord {
  /** Its position in the piece. */
  position: number;
  /** What its session is called here. */
  name?: string;
  trace?: string;
  at?: number;
  /** With their positions among all of the piece's. */
  readings: { index: number; reading: Reading }[];
}

/** A record that means nothing to Reins may still say whose it is. */
const NAMING_FIELD = /(^|[.-])(session|conversation|thread)[._-]?id$/i;
const NEWLINE = 0x0a;

export const fileName = (path: string): string => `file:${path}`;
export const traceName = (trace: string): string => `trace-${trace}`;

function namedIn(fields: JsonObject): string | undefined {
  return firstOf(Object.keys(fields), (key) =>
    NAMING_FIELD.test(key) && fields[key] !== MASK ? text(fields[key]) : undefined,
  );
}

/** `part` is what its readings call it. Undefined stands for a record that is empty, or was emptied. */
type Slot = { part?: number; session?: string; trace?: string; source?: string; fields(): JsonObject } | undefined;

function slotsOf({ meta, body }: Evidence): Slot[] {
  if (meta.kind === "transcript")
    return decodeText(body)
      .split("\n")
      .map((line, index) =>
        line.trim() ? { part: meta.firstLine + index, fields: () => object(parseJson(line)) } : undefined,
      );
  if (meta.kind === "gap") return meta.sessions.map((session) => ({ session, fields: () => ({}) }));
  if (meta.kind === "exchange") return [{ fields: () => Object.fromEntries(meta.requestHeaders) }];
  if (meta.kind === "otlp_file") return [{ fields: () => meta.record.attributes }];
  if (meta.kind !== "otlp") return [{ fields: () => object(parseJson(decodeText(body))) }];
  try {
    // A data point never takes its neighbour's session.
    if (meta.signal === "metrics")
      return decodeDataPoints(meta, body).map((point, index) => point && { source: `${index}`, fields: () => point });
    return decodeTelemetry(meta, body).map(({ name, at, body, traceId, service, attributes }, part) =>
      name || at || body !== undefined || Object.keys(attributes).length > 0
        ? { part, trace: traceId, source: service, fields: () => attributes }
        : undefined,
    );
  } catch {
    return [{ fields: () => ({}) }];
  }
}

/** A record that names nobody goes with the one before it, or else with the one after. */
export function recordsOf(evidence: Evidence): OwnedRecord[] {
  const { meta } = evidence;
  const slots = slotsOf(evidence);
  const all = readEvidence(evidence).readings.map((reading, index) => ({ index, reading }));
  const byPart = groupBy(all, ({ reading }) => reading.part);
  const records = slots.flatMap((slot, position) => {
    if (!slot) return [];
    const { part, session, trace, source } = slot;
    const inPart = part === undefined ? all : (byPart.get(part) ?? []);
    const readings = session === undefined ? inPart : inPart.filter(({ reading }) => reading.session === session);
    const name = readings[0]?.reading.session ?? namedIn(slot.fields()) ?? (trace && traceName(trace));
    return { position, name, trace, source, at: firstOf(readings, ({ reading }) => reading.at), readings };
  });
  const latest = new Map<string | undefined, OwnedRecord>();
  for (const record of [...records, ...records.toReversed()]) {
    const neighbour = latest.get(record.source);
    record.name ??= neighbour?.name;
    if (record.name === neighbour?.name) record.at ??= neighbour?.at;
    if (record.name) latest.set(record.source, record);
  }
  if (meta.kind === "transcript") for (const record of records) record.name ??= fileName(meta.path);
  return records;
}

function blankLines(body: Uint8Array, gone: Set<number>): Uint8Array {
  const kept: Uint8Array[] = [];
  for (let start = 0, line = 0; start < body.length; line++) {
    const end = body.indexOf(NEWLINE, start) + 1 || body.length;
    kept.push(gone.has(line) ? Uint8Array.of(NEWLINE) : body.subarray(start, end));
    start = end;
  }
  return Buffer.concat(kept);
}

/** For a piece that keeps other records. Those stay where they were. */
export function withoutRecords(evidence: Evidence, gone: OwnedRecord[]): Evidence {
  const { meta, body } = evidence;
  const positions = new Set(gone.map(({ position }) => position));
  if (meta.kind === "gap")
    return { ...evidence, meta: { ...meta, sessions: meta.sessions.filter((_id, index) => !positions.has(index)) } };
  return { ...evidence, body: meta.kind === "otlp" ? blankExport(meta, body, positions) : blankLines(body, positions) };
}

/** The numbers of a piece's facts, which leave out those that were erased, so that no reference to another shifts. */
export function factNumbers(count: number, erased: number[] = []): number[] {
  const skipped = new Set(erased);
  return Array.from({ length: count + skipped.size }, (_item, number) => number).filter((one) => !skipped.has(one));
}
