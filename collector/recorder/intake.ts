// Turns an arrival into stored evidence.

import { readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { HARNESSES } from "../../core/harnesses";
import type { OtlpMeta, TelemetryRecord } from "../../core/model/evidence";
import { decodeTelemetry } from "../../core/protocols/otlp/decode";
import { storesOf } from "../../core/protocols/reins-spans/read";
import { decompress, MAX_BODY_BYTES, TooLargeError } from "../../core/protocols/wire/encoding";
import { attempt } from "../../core/util/attempt";
import { firstOf } from "../../core/util/collections";
import { errorMessage } from "../../core/util/text";
import type { Store } from "../../db/store/connection";
import { storeId } from "../../db/store/counters";
import { mustWait, storeOrHold } from "./held";
import { asArrival, lossOf, tooLarge } from "./losses";
import type { Arrival, IntakeOptions, Receipt } from "./messages";

type Warn = (message: string) => void;

function isFolderOf(folder: string | undefined, file: string): boolean {
  return folder !== undefined && attempt(() => realpathSync(folder)) === dirname(file);
}

const WRITING_MS = 1500;
const pause = new Int32Array(new SharedArrayBuffer(4));

/** The client logs a body's name before it has written the file, and the export can overtake that. */
function awaitWritten(path: string, loggedAt: number): void {
  const deadline = Math.min(loggedAt, Date.now()) + WRITING_MS;
  while (Date.now() < deadline && !statSync(path, { throwIfNoEntry: false })?.size) Atomics.wait(pause, 0, 0, 20);
}

/** Anyone on this machine can send telemetry, so a path in it is followed only into a folder named for the purpose. */
function storeBodyFile(store: Store, record: TelemetryRecord, options: IntakeOptions, warn: Warn): void {
  const named = firstOf(HARNESSES, (harness) => harness.telemetry?.fileOf?.(record));
  if (!named) return;
  const outside = `Telemetry points to files in ${dirname(named)}. To have them read, pass that folder as --otel-bodies.`;
  if (options.bodyFolders.includes(dirname(named))) awaitWritten(named, record.at);
  if (!isAbsolute(named) || !statSync(named, { throwIfNoEntry: false })) {
    if (!options.bodyFolders.includes(dirname(named))) warn(outside);
    return;
  }
  const path = realpathSync(named);
  if (!options.bodyFolders.some((folder) => isFolderOf(folder, path))) return warn(outside);
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BODY_BYTES)
    return warn(`${path} was not read: it is too large, or not a file.`);
  storeOrHold(store, { meta: { kind: "otlp_file", path, record }, body: readFileSync(path), run: options.run }, warn);
  // The client also lists each body, with its session, in an index that nobody reads.
  if (isFolderOf(options.ownBodyFolder, path))
    for (const own of [path, join(dirname(path), "index.jsonl")]) rmSync(own, { force: true });
}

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
  if (body.length > 0) storeOrHold(store, { meta: { ...meta, echoOf }, body, run: options.run }, warn);
  for (const record of records) {
    try {
      storeBodyFile(store, record, options, warn);
    } catch (error) {
      if (!(error instanceof Error && "path" in error)) throw error;
      warn(`A file that telemetry points to was not read: ${error.message}`);
    }
  }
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
