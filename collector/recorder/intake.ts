// Turns an arrival into stored evidence.

import { HARNESSES } from "../../core/harnesses";
import type { OtlpMeta, TelemetryRecord } from "../../core/model/evidence";
import { decodeTelemetry } from "../../core/protocols/otlp/decode";
import { storesOf } from "../../core/protocols/reins-spans/read";
import { decompress, TooLargeError } from "../../core/protocols/wire/encoding";
import { firstOf } from "../../core/util/collections";
import { errorMessage } from "../../core/util/text";
import { hasEvidence } from "../../db/evidence";
import type { Store } from "../../db/store/connection";
import { storeId } from "../../db/store/counters";
import { takeBodyFile } from "./body-files";
import { mustWait, storeOrHold } from "./held";
import { asArrival, lossOf, tooLarge } from "./losses";
import type { Arrival, IntakeOptions, Receipt } from "./messages";

type Warn = (message: string) => void;

function takeExport(store: Store, meta: OtlpMeta, arrival: Arrival, options: IntakeOptions, warn: Warn): Receipt {
  let body: Uint8Array;
  let records: TelemetryRecord[];
  try {
    body = decompress(arrival.body, arrival.contentEncoding);
    records = decodeTelemetry(meta, body);
  } catch (error) {
    const message = `Not an OTLP ${meta.signal} export in ${meta.encoding}: ${errorMessage(error)}`;
    return error instanceof TooLargeError
      ? { refused: "too_large", message: error.message }
      : { refused: "invalid", message };
  }
  const echoes = records.filter((record) => storesOf(record).some((id) => id === storeId(store)));
  if (echoes.length > 0) warn("Sessions that this Reins exported have come back to it. They are not counted again.");
  if (echoes.length > 0 && echoes.length === records.length) return undefined;
  const echoOf = echoes.length > 0 ? storeId(store) : undefined;
  const item = { meta: { ...meta, echoOf }, body, run: options.run };
  const withFiles = records.flatMap((record) => {
    const path = firstOf(HARNESSES, (harness) => harness.telemetry?.fileOf?.(record));
    return path ? { record, path } : [];
  });
  const isRepeated = withFiles.length > 0 && hasEvidence(store, item);
  if (body.length > 0) storeOrHold(store, item, warn);
  for (const file of withFiles) takeBodyFile(store, { ...file, isRepeated }, options, warn);
  return undefined;
}

function take(store: Store, arrival: Arrival, options: IntakeOptions, warn: Warn): Receipt {
  const { body, reply } = arrival;
  const meta = arrival.meta.kind === "gap" ? arrival.meta : { ...arrival.meta, startedIn: options.startedIn };
  if (meta.kind === "otlp") return takeExport(store, meta, arrival, options, warn);
  storeOrHold(store, { meta, body, reply, run: options.run }, warn);
  return undefined;
}

/** Throws where it can be neither stored nor held now. One that could never be stored leaves a gap, and holds up no other. */
export function takeIn(store: Store, arrival: Arrival, options: IntakeOptions, warn: Warn): Receipt {
  try {
    const receipt = take(store, arrival, options, warn);
    if (receipt?.refused === "too_large") take(store, tooLarge(arrival), options, warn);
    return receipt;
  } catch (error) {
    if (mustWait(error)) throw error;
    const message = `A record could not be stored: ${errorMessage(error)}`;
    warn(message);
    if (arrival.meta.kind !== "gap") takeIn(store, asArrival(lossOf(arrival, "crashed")), options, warn);
    return { refused: "invalid", message };
  }
}
