// Which repository a folder belongs to. It reads git's own files, which is quick and needs no git.

import { createCipheriv, createDecipheriv, hash, randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { remoteName } from "../../core/model/projects";
import { attempt } from "../../core/util/attempt";
import { digest } from "../../core/util/digest";
import { ownerOfWorktree } from "../../core/util/recorded-paths";

// Remembers which repository each worktree belongs to, in one small file each.
// The paths of excluded and pruned projects must not stay behind, so a note opens only with its worktree's path.

const CIPHER = "aes-256-cbc";
const IV_BYTES = 16;

const notePath = (home: string, worktree: string): string => join(home, "worktrees", digest(worktree));
const keyOf = (worktree: string): Buffer => hash("sha256", `key of ${worktree}`, "buffer");

function recallWorktree(home: string, worktree: string): string | undefined {
  return attempt(() => {
    const note = readFileSync(notePath(home, worktree));
    const decipher = createDecipheriv(CIPHER, keyOf(worktree), note.subarray(0, IV_BYTES));
    return Buffer.concat([decipher.update(note.subarray(IV_BYTES)), decipher.final()]).toString();
  });
}

function noteWorktree(home: string, worktree: string, repository: string): void {
  if (recallWorktree(home, worktree) === repository) return;
  const path = notePath(home, worktree);
  const draft = `${path}.${process.pid}`;
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, keyOf(worktree), iv);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(draft, Buffer.concat([iv, cipher.update(repository), cipher.final()]), { mode: 0o600 });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // The disk may be full. It is noted when it is next met.
  }
}

export interface Checkout {
  root: string;
  /** The root of the main checkout. Where git does not say which that is, as when it is bare, its git folder. */
  repository: string;
  /** It was added to the repository, as by `git worktree add`. */
  isWorktree: boolean;
}

/** The nearest first. */
export function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

/** With links followed, as far as the path still exists. */
export function realPath(path: string): string {
  if (!isAbsolute(path) || dirname(path) === path) return path;
  return attempt(() => realpathSync.native(path)) ?? join(realPath(dirname(path)), basename(path));
}

/** The path that one of git's small files holds. */
function pathIn(file: string, pattern = /^(.+)$/m): string | undefined {
  const given = attempt(() => readFileSync(file, "utf8"))?.match(pattern)?.[1];
  return given === undefined ? undefined : realPath(resolve(dirname(file), given.trim()));
}

/** A submodule's git folder names its checkout. */
function repositoryOf(gitFolder: string): string {
  if (basename(gitFolder) === ".git") return dirname(gitFolder);
  return pathIn(join(gitFolder, "config"), /^\s*worktree = "?([^"\r\n]+)/m) ?? gitFolder;
}

function gitFolderOf(root: string): string | undefined {
  const entry = join(root, ".git");
  return existsSync(entry) ? (pathIn(entry, /^gitdir: (.+)$/m) ?? entry) : undefined;
}

function checkoutAt(home: string, root: string): Checkout | undefined {
  const own = gitFolderOf(root);
  if (own === undefined) {
    const repository = recallWorktree(home, root) ?? ownerOfWorktree(root);
    // Removing a worktree that is in use leaves its folder behind, empty. One with files is something else by now.
    if (repository === undefined || attempt(() => readdirSync(root))?.length) return undefined;
    return { root, repository, isWorktree: true };
  }
  const isPruned = !existsSync(own) && basename(dirname(own)) === "worktrees";
  const shared = isPruned ? dirname(dirname(own)) : pathIn(join(own, "commondir"));
  const repository = repositoryOf(shared ?? own);
  if (shared !== undefined) noteWorktree(home, root, repository);
  return { root, repository, isWorktree: shared !== undefined };
}

/**
 * The checkouts that a folder is or was in, the innermost first. Git forgets a worktree that is removed, so each one
 * that is met here is noted in `home`.
 */
export function checkoutsOf(home: string, folder: string): Checkout[] {
  if (!isAbsolute(folder)) return [];
  return withAncestors(realPath(resolve(folder))).flatMap((root) => checkoutAt(home, root) ?? []);
}

/** Those that a main checkout or a bare repository lists, also where their folders were deleted. */
export function worktreesOf(root: string): string[] {
  const list = join(gitFolderOf(root) ?? root, "worktrees");
  const entries = (attempt(() => readdirSync(list)) ?? []).flatMap((name) => pathIn(join(list, name, "gitdir")) ?? []);
  return entries.map((entry) => dirname(entry));
}

export function noteWorktreesOf(home: string, root: string): void {
  for (const worktree of worktreesOf(root)) noteWorktree(home, worktree, repositoryOf(gitFolderOf(root) ?? root));
}

/** Of a main checkout or a bare repository, as `remoteName` spells them. */
export function remotesOf(root: string): string[] {
  const config = attempt(() => readFileSync(join(gitFolderOf(root) ?? root, "config"), "utf8")) ?? "";
  const sections = config.split(/^\s*\[/m).filter((section) => /^remote\b/i.test(section));
  return sections.flatMap((section) =>
    [...section.matchAll(/^\s*url\s*=\s*"?([^"\s]+)/gim)].flatMap(([, url]) => remoteName(url) ?? []),
  );
}
