// A copy of a folder in which nothing leads back to the original.

import { constants, existsSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { copyFile, mkdir, symlink } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isWithin, withSlashes } from "../../../core/util/recorded-paths";
import { entriesOf } from "../../system/home";
import { treeOf } from "../health/tree";

/** Paths are from the root, with slashes. A folder comes before what it holds. */
type Entry = { path: string } & (
  | { kind: "folder" }
  | { kind: "file"; source: string }
  | { kind: "link"; target: string; isFolder: boolean }
);

export interface CopyPlan {
  entries: Entry[];
  tooLarge: string[];
}

const BLOCK_BYTES = 4096;
/** For a folder that git ignores, such as node_modules, or that lies outside and is linked to. */
export const MAX_EXTRA_GB = 1;
const MAX_GB = 8;
const FOREIGN = /(^|\/)(\.git|\.[\w-]+\/worktrees)$/;
const AT_ONCE = 64;

/** `hidden` are folders to leave out. Throws where the rest is too large. */
export function planCopy(root: string, hidden: string[]): CopyPlan {
  const { isIgnored, isExecutable } = treeOf(withSlashes(root));
  const plan: CopyPlan = { entries: [], tooLarge: [] };
  const isOwn = (path: string): boolean => path === root || isWithin(root, path);
  let bytes = 0;

  /** `extra` is the size at which to give up the optional folder that it is in. `above` has the folders entered. */
  const walk = (folder: string, prefix: string, above: string[], extra?: number): void => {
    for (const entry of entriesOf(folder)) {
      const [path, place] = [prefix + entry.name, join(folder, entry.name)];
      if (bytes > (extra ?? Number.POSITIVE_INFINITY)) return;
      if (bytes > MAX_GB * 2 ** 30 && extra === undefined)
        throw new Error(`${root} holds over ${MAX_GB} GB, too much to copy. Name its large folders in .gitignore.`);
      if (FOREIGN.test(path) || hidden.includes(path)) continue;
      const stats = existsSync(place) ? statSync(place) : undefined;
      const isLink = entry.isSymbolicLink();
      const source = isLink ? (stats ? realpathSync(place) : resolve(folder, readlinkSync(place))) : place;
      const isFolder = stats?.isDirectory() ?? false;
      bytes += BLOCK_BYTES;
      if (isLink && isOwn(source)) {
        plan.entries.push({ path, kind: "link", target: relative(dirname(join(root, path)), source) || ".", isFolder });
      } else if (isLink && stats?.isFile() && extra !== undefined && isExecutable(source)) {
        // An interpreter, as in a virtual environment, finds its libraries from where it really is.
        plan.entries.push({ path, kind: "link", target: source, isFolder });
      } else if (stats?.isFile()) {
        plan.entries.push({ path, kind: "file", source });
        bytes += stats.size;
      } else if (isFolder && !(isLink && above.some((own) => own === source || isWithin(source, own)))) {
        const isExtra =
          extra === undefined && (isLink || basename(path) === "node_modules" || isIgnored(withSlashes(place)));
        const [count, before] = [plan.entries.length, bytes];
        const limit = isExtra ? bytes + MAX_EXTRA_GB * 2 ** 30 : extra;
        plan.entries.push({ path, kind: "folder" });
        walk(source, `${path}/`, [...above, source], limit);
        if (!isExtra || limit === undefined || bytes <= limit) continue;
        plan.entries.length = count;
        bytes = before;
        plan.tooLarge.push(path);
      }
    }
  };
  walk(root, "", [root]);
  return plan;
}

async function place(entry: Entry, to: string): Promise<void> {
  if (entry.kind === "link") {
    // Windows lets anyone make a junction, but a link to a file takes a privilege.
    if (process.platform !== "win32" || entry.isFolder) await symlink(entry.target, to, "junction");
    else await symlink(entry.target, to, "file").catch(() => undefined);
  }
  if (entry.kind !== "file") return;
  await copyFile(entry.source, to, constants.COPYFILE_FICLONE).catch((error: NodeJS.ErrnoException) => {
    // The agent could not have read it in the real project either.
    if (error.code !== "ENOENT" && error.code !== "EACCES") throw error;
  });
}

export async function makeCopy({ entries }: CopyPlan, copy: string, signal: AbortSignal): Promise<void> {
  for (const { kind, path } of entries) if (kind === "folder") await mkdir(join(copy, path));
  for (let start = 0; start < entries.length; start += AT_ONCE) {
    signal.throwIfAborted();
    await Promise.all(entries.slice(start, start + AT_ONCE).map((entry) => place(entry, join(copy, entry.path))));
  }
}
