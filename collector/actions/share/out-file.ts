import { randomUUID } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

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
export async function writeWhole(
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
