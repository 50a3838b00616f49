// The only place where Reins writes to a user's own files.

import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { maskAdditions } from "../../core/util/secrets/files";

/** Snapshots pass over larger files, so a lesson in one would never be applied. */
const MAX_BYTES = 512 * 1024;

/** With its BOM. Empty where there is no such file. */
export function readExactly(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "";
  if (!stats.isFile()) throw new Error("It is not a file.");
  if (stats.size > MAX_BYTES) throw new Error(`It is larger than ${MAX_BYTES / 1024} KB.`);
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (text.includes("\0") || !Buffer.from(text).equals(bytes)) throw new Error("It is not UTF-8 text.");
  return text;
}

/** With links followed, for a path whose end may not exist yet. It throws at a link that leads nowhere. */
function realPath(path: string): string {
  const isThere = dirname(path) === path || lstatSync(path, { throwIfNoEntry: false });
  return isThere ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** Where a write to `path` would land. Throws if links lead out of `folder`. */
export function confined(folder: string, path: string): string {
  const target = realPath(path);
  const way = relative(realPath(folder), target);
  if (isAbsolute(way) || way.split(sep)[0] === "..") throw new Error(`${path} leads to ${target}, outside ${folder}.`);
  return target;
}

/** In one step, and only if the file still holds `before`. No secret is added to it. */
export function replaceFile(path: string, before: string, after: string): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  if (mode !== undefined) accessSync(path, constants.W_OK);
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, maskAdditions(before, after), { flag: "wx", flush: true, mode });
    if (mode !== undefined) chmodSync(draft, mode);
    if (readExactly(path) !== before) throw new Error(`${path} has changed since the draft.`);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Only if the file still holds `before`. */
export function removeFile(path: string, before: string): void {
  if (readExactly(path) !== before) throw new Error(`${path} has changed since the draft.`);
  rmSync(path, { force: true });
}
