import type { OtlpEncoding, OtlpMeta, TelemetryRecord } from "../../model/evidence";
import { isObject, type JsonObject, list, number, object, objects, text } from "../../util/json";
import { MAX_DEPTH, withinDepth } from "../../util/nesting";
import { decodeText } from "../../util/text";
import { LEVELS } from "./blank";
import { messageType } from "./schema";

const TOP_FIELDS = { logs: "resourceLogs", traces: "resourceSpans", metrics: "resourceMetrics" };

function plainValue(value: unknown): unknown {
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = object(value);
  if (arrayValue) return list(object(arrayValue).values).map(plainValue);
  if (kvlistValue) return attributesOf(object(kvlistValue).values);
  return stringValue ?? boolValue ?? number(intValue ?? doubleValue);
}

function attributesOf(pairs: unknown): JsonObject {
  return Object.fromEntries(objects(pairs).map((pair) => [String(pair.key), plainValue(pair.value)]));
}

function milliseconds(nanoseconds: unknown): number | undefined {
  const value = number(nanoseconds);
  return value ? Math.round(value / 1e6) : undefined;
}

function hexId(id: unknown): string | undefined {
  return id instanceof Uint8Array ? text(Buffer.from(id).toString("hex")) : text(id)?.toLowerCase();
}

function parseExport(source: string): unknown {
  if (withinDepth(source) !== source) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
  return JSON.parse(source);
}

function decodeRequest({ signal, encoding }: OtlpMeta, bytes: Uint8Array): JsonObject[] {
  if (bytes.length === 0) return [];
  const type = messageType(signal);
  const request: unknown =
    encoding === "json" ? parseExport(decodeText(bytes)) : type.toObject(type.decode(bytes), { longs: String });
  if (!isObject(request)) throw new Error("an export request must be an object");
  const resources = request[TOP_FIELDS[signal]] ?? [];
  if (!Array.isArray(resources)) throw new Error(`${TOP_FIELDS[signal]} must be an array`);
  return objects(resources);
}

function logRecord(record: JsonObject): TelemetryRecord {
  const attributes = attributesOf(record.attributes);
  return {
    type: "log",
    name: text(record.eventName) ?? text(attributes["event.name"]) ?? text(plainValue(record.body)) ?? "",
    at: milliseconds(record.timeUnixNano) ?? milliseconds(record.observedTimeUnixNano) ?? 0,
    traceId: hexId(record.traceId),
    spanId: hexId(record.spanId),
    body: plainValue(record.body),
    attributes,
    events: [],
  };
}

function spanRecord(span: JsonObject): TelemetryRecord {
  const { code, message } = object(span.status);
  return {
    type: "span",
    name: text(span.name) ?? "",
    at: milliseconds(span.startTimeUnixNano) ?? 0,
    endedAt: milliseconds(span.endTimeUnixNano),
    traceId: hexId(span.traceId),
    spanId: hexId(span.spanId),
    parentSpanId: hexId(span.parentSpanId),
    error: code === 2 || code === "STATUS_CODE_ERROR" ? (text(message) ?? "The span ended in an error") : undefined,
    attributes: attributesOf(span.attributes),
    events: objects(span.events).map((event) => ({
      name: text(event.name) ?? "",
      attributes: attributesOf(event.attributes),
    })),
  };
}

/** The log records or spans of an export request. Metrics give none. Throws where the bytes are not such a request. */
export function decodeTelemetry(meta: OtlpMeta, bytes: Uint8Array): TelemetryRecord[] {
  return decodeRequest(meta, bytes).flatMap((group) => {
    const resource = attributesOf(object(group.resource).attributes);
    const records = [
      ...objects(group.scopeLogs).flatMap((scope) => objects(scope.logRecords).map(logRecord)),
      ...objects(group.scopeSpans).flatMap((scope) => objects(scope.spans).map(spanRecord)),
    ];
    return records.map((record) => ({
      ...record,
      service: text(resource["service.name"]),
      version: text(resource["service.version"]),
    }));
  });
}

/** Of protobuf, it has only the fields that Reins reads. */
export function exportAsJson({ signal, encoding }: OtlpMeta, bytes: Uint8Array): string {
  if (encoding === "json") return decodeText(bytes);
  const type = messageType(signal);
  return JSON.stringify(type.toObject(type.decode(bytes), { longs: String, bytes: String }), (name, value) =>
    /^(trace|span|parentSpan)Id$/.test(name) ? hexId(Buffer.from(value, "base64")) : value,
  );
}

/** The attributes of each data point in an export of metrics, where it has any. */
export function decodeDataPoints({ encoding }: OtlpMeta, bytes: Uint8Array): (JsonObject | undefined)[] {
  const type = messageType("points");
  const request = encoding === "json" ? JSON.parse(decodeText(bytes)) : type.toObject(type.decode(bytes));
  const below = (parents: JsonObject[], level: object): JsonObject[] =>
    parents.flatMap((parent) => objects(Object.keys(level).flatMap((name) => parent[name])));
  return LEVELS.metrics
    .reduce(below, [object(request)])
    .map(({ attributes }) => (attributes ? attributesOf(attributes) : undefined));
}

/** A `google.rpc.Status`, the body of every OTLP error. */
export function encodeStatus(encoding: OtlpEncoding, status: { code: number; message: string }): Uint8Array {
  return encoding === "json" ? Buffer.from(JSON.stringify(status)) : messageType("Status").encode(status).finish();
}
