// Remembers which repository each worktree belongs to, in one small file each.
// The paths of excluded and pruned projects must not stay behind, so a note opens only with its worktree's path.

import { createCipheriv, createDecipheriv, hash, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../../core/util/digest";

const CIPHER = "aes-256-cbc";
const IV_BYTES = 16;

const notePath = (home: string, worktree: string): string => join(home, "worktrees", digest(worktree));
const keyOf = (worktree: string): Buffer => hash("sha256", `key of ${worktree}`, "buffer");

export function recallWorktree(home: string, worktree: string): string | undefined {
  try {
    const note = readFileSync(notePath(home, worktree));
    const decipher = createDecipheriv(CIPHER, keyOf(worktree), note.subarray(0, IV_BYTES));
    return Buffer.concat([decipher.update(note.subarray(IV_BYTES)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}

export function noteWorktree(home: string, worktree: string, repository: string): void {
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
