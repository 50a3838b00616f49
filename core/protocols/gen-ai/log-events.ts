// Sent as logs, one model call is a record for each message and one for the answer.

import type { TelemetryRecord } from "../../model/evidence";
import { number, object } from "../../util/json";
import { CHOICE, DETAILS, MESSAGE_EVENT } from "./conventions";
import { structured } from "./messages";
import { usageOf } from "./usage";

/** Gives the first record of each call all of the call's records as its events, as a span would have them. */
export function withLogEvents(records: TelemetryRecord[]): TelemetryRecord[] {
  const open = new Map<string | undefined, TelemetryRecord>();
  return records.map((record) => {
    const { type, name, spanId, at } = record;
    if (type !== "log" || !(name === DETAILS || name === CHOICE || MESSAGE_EVENT.test(name))) return record;
    const attributes = { ...record.attributes, ...object(structured(record.body)) };
    if (name === CHOICE && number(attributes.index)) return record;
    const known = open.get(spanId);
    const first = known ?? { ...record, events: [] };
    first.events.push({ name, attributes });
    const isAnswer = name === CHOICE || "gen_ai.output.messages" in attributes || usageOf(attributes) !== undefined;
    if (isAnswer) first.endedAt = at;
    if (isAnswer) open.delete(spanId);
    else open.set(spanId, first);
    return known ? record : first;
  });
}
