// Stores the raw bodies that a client writes to files and names in its telemetry.

import { readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import type { GapMeta, TelemetryRecord } from "../../core/model/evidence";
import { MAX_BODY_BYTES } from "../../core/protocols/wire/encoding";
import { attempt } from "../../core/util/attempt";
import { parseJson, text } from "../../core/util/json";
import { pause } from "../../core/util/pause";
import { decodeText } from "../../core/util/text";
import type { Store } from "../../db/store/connection";
import { storeOrHold } from "./held";
import { asArrival } from "./losses";
import type { IntakeOptions } from "./messages";

interface BodyFile {
  record: TelemetryRecord;
  path: string;
  /** Its export has come before, and the file may have been stored and removed then. */
  isRepeated: boolean;
}

const WRITING_MS = 1500;

function isFolderOf(folder: string | undefined, file: string): boolean {
  const real = folder && attempt(() => realpathSync(folder));
  return real !== undefined && real === attempt(() => dirname(realpathSync(file)));
}

function read(path: string): Buffer | "too_large" | "unreadable" {
  const stats = attempt(() => statSync(path));
  if (stats && stats.size > MAX_BODY_BYTES) return "too_large";
  return (stats?.isFile() && stats.size > 0 && attempt(() => readFileSync(path))) || "unreadable";
}

/** The client logs a body's name before it has written the file, and the export can overtake that. */
function awaitWritten({ path, record }: BodyFile): void {
  const deadline = Math.min(record.at, Date.now()) + WRITING_MS;
  while (Date.now() < deadline) {
    const body = read(path);
    if (body === "too_large" || (body !== "unreadable" && parseJson(decodeText(body)) !== undefined)) return;
    pause(20);
  }
}

function lost({ path, record }: BodyFile, cause: GapMeta["cause"]): GapMeta {
  const session = text(record.attributes["session.id"]);
  const sessions = session ? [session] : [];
  return { kind: "gap", cause, channel: "otel", count: 1, at: record.at, place: basename(path), sessions };
}

/** Anyone on this machine can send telemetry, so a path in it is followed only into a folder named for the purpose. */
export function takeBodyFile(
  store: Store,
  file: BodyFile,
  options: IntakeOptions,
  warn: (message: string) => void,
): void {
  const { bodyFolders, ownBodyFolder, run } = options;
  const folder = dirname(file.path);
  const isExpected = bodyFolders.includes(folder);
  if (isExpected && !file.isRepeated) awaitWritten(file);
  const path = isAbsolute(file.path) ? attempt(() => realpathSync(file.path)) : undefined;
  if (path ? !bodyFolders.some((allowed) => isFolderOf(allowed, path)) : !isExpected)
    return warn(`Telemetry points to files in ${folder}. To have them read, pass that folder as --otel-bodies.`);
  const body = path ? read(path) : "unreadable";
  if (typeof body === "string") {
    if (!file.isRepeated) storeOrHold(store, { ...asArrival(lost(file, body)), run }, warn);
  } else if (path) storeOrHold(store, { meta: { kind: "otlp_file", path, record: file.record }, body, run }, warn);
  // The client also lists each body, with its session, in an index that nobody reads.
  if (path && isFolderOf(ownBodyFolder, path))
    for (const own of [path, join(dirname(path), "index.jsonl")]) attempt(() => rmSync(own, { force: true }));
}
