import { randomUUID } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { writeMarkdown } from "../../../core/sharing/files/markdown";
import {
  describeMasking,
  type ExportReport,
  type Format,
  NO_TRAFFIC,
  withoutClues,
} from "../../../core/sharing/files/vocabulary";
import { errorMessage } from "../../../core/util/text";
import { outcomeOf } from "../../../core/views/outcome";
import { loadSummary } from "../../../db/sessions";
import type { Store } from "../../../db/store/connection";
import { version } from "../../../package.json";
import { writeBundle } from "./bundle";
import { writeHar } from "./har";
import { writePage } from "./page";
import { pageViews } from "./page-rounds";
import { maskedCopy, type OnProgress, plainCopy, type SharedCopy } from "./shared-copy";

/** Where the file will be, with links followed. Throws if it may not be written there. */
export function checkedTarget(path: string, mayReplace: boolean): string {
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`There is no folder ${dirname(path)}.`);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing) return path;
  if (!existing.isFile()) throw new Error(`${path} is not a file.`);
  if (!mayReplace) throw new Error(`${path} already exists. Add --force to replace it.`);
  return realpathSync(path);
}

/** The file appears whole or not at all, and one that it replaces stays until then. Returns its size. */
async function writeWhole(
  path: string,
  parts: Iterable<string | Uint8Array>,
  { mayReplace, isPrivate }: { mayReplace: boolean; isPrivate: boolean },
): Promise<number> {
  const draft = `${checkedTarget(path, mayReplace)}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await writeFile(draft, parts, { flag: "wx", flush: true, mode: isPrivate ? 0o600 : 0o666 });
    await rename(draft, checkedTarget(path, mayReplace));
  } finally {
    await rm(draft, { force: true });
  }
  return statSync(path).size;
}

export interface ExportOptions {
  mask: boolean;
  hide?: string[];
  force?: boolean;
}

type Parts = Iterable<string | Uint8Array>;

const noteOn = (copy: SharedCopy): string => `Exported by Reins ${version}. ${describeMasking(copy.masked())}`;

const WRITERS: Record<Format, (copy: SharedCopy, onProgress?: OnProgress) => Parts> = {
  html: (copy, onProgress) =>
    copy.derived((store, contexts) => [
      writePage({
        session: contexts.session,
        outcome: outcomeOf(contexts, copy.breaches()),
        masked: withoutClues(copy.masked()),
        version,
        ...pageViews(store, contexts, onProgress),
      }),
    ]),
  markdown: (copy) =>
    copy.derived((_store, contexts) => [
      writeMarkdown(contexts.session, contexts.load, noteOn(copy), outcomeOf(contexts, copy.breaches())),
    ]),
  har: (copy) => writeHar(copy.pieces(), version, () => noteOn(copy)),
  bundle: (copy) => [writeBundle(copy)],
};

/** Without a target, it only finds what would be masked. */
export async function exportSession(
  store: Store,
  session: string,
  target: { path: string; format: Format } | undefined,
  { mask, hide, force = false }: ExportOptions,
  onProgress?: OnProgress,
): Promise<ExportReport> {
  if (target?.format === "har" && !loadSummary(store, session)?.channels.includes("wire")) throw new Error(NO_TRAFFIC);
  // One state of the database, or what a live session adds between the two passes would go unmasked.
  store.$client.exec("begin");
  const copy = mask ? maskedCopy(store, session, hide, onProgress) : plainCopy(store, session, onProgress);
  let bytes: number | undefined;
  try {
    const how = { mayReplace: force, isPrivate: !mask };
    if (target) bytes = await writeWhole(target.path, WRITERS[target.format](copy, onProgress), how);
    else for (const _piece of copy.pieces());
  } catch (error) {
    throw new Error(`Cannot export the session: ${errorMessage(error)}`);
  } finally {
    store.$client.exec("commit");
  }
  return { session, ...target, bytes, masked: copy.masked() };
}
