import protobuf from "protobufjs";
import type { OtlpEncoding, OtlpMeta, TelemetryRecord } from "../../model/evidence";
import {
  isObject,
  type JsonObject,
  list,
  MAX_DEPTH,
  number,
  object,
  objects,
  text,
  withinDepth,
} from "../../util/json";
import { decodeText } from "../../util/text";
import { LEVELS } from "./blank";

// The fields of the OTLP export requests that Reins reads. Protobuf skips the others, and the evidence keeps them.
const SCHEMA = `
syntax = "proto3";
message Value {
  oneof value {
    string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
    Values arrayValue = 5; Pairs kvlistValue = 6; bytes bytesValue = 7;
  }
}
message Values { repeated Value values = 1; }
message Pair { string key = 1; Value value = 2; }
message Pairs { repeated Pair values = 1; }
message Resource { repeated Pair attributes = 1; }

message logs { repeated ResourceLogs resourceLogs = 1; }
message ResourceLogs { Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
message ScopeLogs { repeated LogRecord logRecords = 2; }
message LogRecord {
  fixed64 timeUnixNano = 1; Value body = 5; repeated Pair attributes = 6; bytes traceId = 9; bytes spanId = 10;
  fixed64 observedTimeUnixNano = 11; string eventName = 12;
}

message traces { repeated ResourceSpans resourceSpans = 1; }
message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
message ScopeSpans { repeated Span spans = 2; }
message Span {
  bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4; string name = 5; fixed64 startTimeUnixNano = 7;
  fixed64 endTimeUnixNano = 8; repeated Pair attributes = 9; repeated SpanEvent events = 11; SpanStatus status = 15;
}
message SpanStatus { string message = 2; int32 code = 3; }
message SpanEvent { string name = 2; repeated Pair attributes = 3; }

message metrics { repeated ResourceMetrics resourceMetrics = 1; }
message ResourceMetrics { Resource resource = 1; }

message points { repeated ResourcePoints resourceMetrics = 1; }
message ResourcePoints { repeated ScopePoints scopeMetrics = 2; }
message ScopePoints { repeated Metric metrics = 2; }
message Metric {
  Numbers gauge = 5; Numbers sum = 7; Buckets histogram = 9; Powers exponentialHistogram = 10; Numbers summary = 11;
}
message Numbers { repeated Point dataPoints = 1; message Point { repeated Pair attributes = 7; } }
message Buckets { repeated Point dataPoints = 1; message Point { repeated Pair attributes = 9; } }
message Powers { repeated Point dataPoints = 1; message Point { repeated Pair attributes = 1; } }

message Status { int32 code = 1; string message = 2; }
`;

let root: protobuf.Root | undefined;

/** An export request is named after its signal. */
export function messageType(name: "logs" | "traces" | "metrics" | "points" | "Status"): protobuf.Type {
  root ??= protobuf.parse(SCHEMA).root;
  return root.lookupType(name);
}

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

function decodeRecords(meta: OtlpMeta, bytes: Uint8Array): TelemetryRecord[] {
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

/** An export is looked at as it arrives, at the gate and for its facts. */
const decoded = new WeakMap<Uint8Array, { signal: string; encoding: string; records: TelemetryRecord[] }>();

/**
 * The log records or spans of an export request, which must not be changed. Metrics give none. Throws where the bytes
 * are not such a request.
 */
export function decodeTelemetry(meta: OtlpMeta, bytes: Uint8Array): TelemetryRecord[] {
  const { signal, encoding } = meta;
  const known = decoded.get(bytes);
  if (known?.signal === signal && known.encoding === encoding) return known.records;
  const records = decodeRecords(meta, bytes);
  decoded.set(bytes, { signal, encoding, records });
  return records;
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
