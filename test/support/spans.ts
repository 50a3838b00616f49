// OTLP exports of spans and log records, as any agent might send them.

import { START } from "./transcript";

function anyValue(value) {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "object") return { kvlistValue: { values: pairs(value) } };
  return typeof value === "number" ? { intValue: value } : { stringValue: value };
}

const pairs = (fields = {}) => Object.entries(fields).map(([key, value]) => ({ key, value: anyValue(value) }));
const hex = (name, length) => name && Buffer.from(name).toString("hex").padStart(length, "0");
const nanos = (second) => `${START + Math.round(second * 1000)}000000`;

export function otlpEvidence(signal, body) {
  return { meta: { kind: "otlp", signal, encoding: "json" }, body: Buffer.from(JSON.stringify(body)) };
}

/** `path` is `parent/name`, each of at most eight characters. Times are in seconds. */
export function span(path, [from, to], attributes = {}, { trace = "t", events = [], error } = {}) {
  const [name, parent] = path.split("/").reverse();
  return {
    name,
    traceId: hex(trace, 32),
    spanId: hex(name, 16),
    parentSpanId: hex(parent, 16),
    startTimeUnixNano: nanos(from),
    endTimeUnixNano: nanos(to),
    attributes: pairs(attributes),
    events: events.map(([name, fields]) => ({ name, attributes: pairs(fields) })),
    status: error && { code: 2, message: error },
  };
}

export const spansOf = (...spans) => otlpEvidence("traces", { resourceSpans: [{ scopeSpans: [{ spans }] }] });

/** Each record is `[second, span, event name, body]`. */
export function logsOf(...records) {
  const logRecords = records.map(([second, within, eventName, body]) => ({
    timeUnixNano: nanos(second),
    traceId: hex("t", 32),
    spanId: hex(within, 16),
    eventName,
    body: anyValue(body),
  }));
  return otlpEvidence("logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
}
