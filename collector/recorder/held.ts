// While config.json cannot say what is excluded, evidence is held in files. The fixed list then decides what is stored.

import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { sum } from "../../core/util/collections";
import { errorMessage } from "../../core/util/text";
import { storeGap } from "../../db/derive/gaps";
import { storeEvidence } from "../../db/evidence";
import { admit } from "../../db/evidence/gate";
import { excludedFolders } from "../../db/exclusions";
import { ConfigError } from "../../db/store/config-file";
import { homeOf, isDatabaseFault, type Store, writing } from "../../db/store/connection";
import { pack, unpack } from "../../db/store/packing";
import { entriesOf, statsOf } from "../system/home";
import { lossOf } from "./losses";
import type { LiveEvidence } from "./messages";
import { heldFolder } from "./waiting";

const MAX_BYTES = 1024 ** 3;
const DRAFT = ".tmp";
/** A draft that is older was left by a kill, and never acknowledged. */
const DRAFT_MS = 60_000;

const sizeOf = (path: string): number => statsOf(path)?.size ?? 0;

/** Adding up the folder for every record would slow down as it fills. */
let heldBytes: number | undefined;
let sequence = 0;

/** The oldest first. */
export function heldFiles(home: string): string[] {
  return entriesOf(heldFolder(home))
    .map(({ name }) => join(heldFolder(home), name))
    .sort();
}

/** Returns whether there was room. */
function hold(home: string, item: LiveEvidence): boolean {
  heldBytes ??= sum(heldFiles(home), sizeOf);
  if (heldBytes > MAX_BYTES) return false;
  const name = [Date.now(), `${sequence++}`.padStart(9, "0"), randomBytes(4).toString("hex")].join("-");
  const path = join(heldFolder(home), name);
  const bytes = pack(serialize(item));
  try {
    mkdirSync(heldFolder(home), { recursive: true, mode: 0o700 });
    writeFileSync(path + DRAFT, bytes, { mode: 0o600 });
    renameSync(path + DRAFT, path);
    heldBytes += bytes.length;
    return true;
  } catch {
    if (statsOf(path + DRAFT)) rmSync(path + DRAFT);
    return false;
  }
}

function storeNow(store: Store, item: LiveEvidence): void {
  if (item.meta.kind === "gap") storeGap(store, item.meta, item.run);
  else storeEvidence(store, item, item.run);
}

/** Throws the `ConfigError` where it cannot be held either. It then waits in memory, as under a lock. */
export function storeOrHold(store: Store, item: LiveEvidence, warn: (message: string) => void): void {
  try {
    storeNow(store, item);
    heldBytes = undefined;
  } catch (error) {
    if (!(error instanceof ConfigError) || !hold(homeOf(store), item)) throw error;
    warn(error.message);
    warn(`New records are held in ${heldFolder(homeOf(store))} meanwhile.`);
  }
}

/** Whether the fault is one that passes, and not the record's own. */
export function mustWait(error: unknown): boolean {
  return error instanceof ConfigError || isDatabaseFault(error);
}

/** Undefined where another process has taken it. */
function load(path: string, warn: (message: string) => void): LiveEvidence | undefined {
  try {
    return deserialize(unpack(readFileSync(path)));
  } catch (error) {
    if (statsOf(path))
      warn(`The held record ${path} cannot be read (${errorMessage(error)}). Delete it if it is damaged.`);
    return undefined;
  }
}

/** Yields after each file. Evidence is kept once, so two processes may well take the same. */
export function* takeHeld(store: Store, warn: (message: string) => void): Generator<void> {
  const all = heldFiles(homeOf(store));
  for (const draft of all.filter((path) => path.endsWith(DRAFT)))
    if (Date.now() - (statsOf(draft)?.mtimeMs ?? 0) > DRAFT_MS) rmSync(draft, { force: true });
  const paths = all.filter((path) => !path.endsWith(DRAFT));
  // A session's first records may not name its folder, so all are looked at before any is stored.
  for (const path of excludedFolders(homeOf(store)).length > 0 ? paths : []) {
    const item = load(path, warn);
    try {
      if (item) writing(store, () => admit(store, item));
    } catch (error) {
      if (mustWait(error)) throw error;
    }
    yield;
  }
  for (const path of paths) {
    const item = load(path, warn);
    if (!item) continue;
    try {
      storeNow(store, item);
    } catch (error) {
      if (mustWait(error)) throw error;
      warn(`A record could not be stored: ${errorMessage(error)}`);
      if (item.meta.kind !== "gap") storeGap(store, lossOf(item, "crashed"), item.run);
    }
    rmSync(path, { force: true });
    yield;
  }
}
