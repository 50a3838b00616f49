// What git knows of one commit, file or line. Only objects are read: a work tree would be passed through its filters.

import type { GitCommit } from "../../core/analysis/blame/vocabulary";
import { subjectOf } from "../../core/model/writes";
import { gitLines, readGit } from "./run";

const MAX_VERSIONS = 100;
const RAW = ["--raw", "-z", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--no-relative"];
const LOG = ["log", "--no-color", "--no-notes", "--root", "--format=%x01%ct %H", ...RAW];

/** A blob is left out where the file did not exist. */
export interface ChangedFile {
  path: string;
  oldPath: string;
  before?: string;
  after?: string;
  /** In a log: its commit, and when that was made. */
  commit: string;
  at: number;
}

function changedFiles(root: string, args: string[], input?: string): ChangedFile[] {
  const fields = readGit(root, args, input)?.toString().split("\0") ?? [];
  const blob = (id = ""): string | undefined => (/[^0]/.test(id) ? id : undefined);
  const files: ChangedFile[] = [];
  let [seconds, commit] = ["0", ""];
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index]?.trim() ?? "";
    if (field.startsWith("\x01")) [seconds = "0", commit = ""] = field.slice(1).split(" ");
    if (!field.startsWith(":")) continue;
    const [, , before, after, status = ""] = field.split(" ");
    const oldPath = fields[++index] ?? "";
    const path = /^[RC]/.test(status) ? (fields[++index] ?? "") : oldPath;
    files.push({ path, oldPath, before: blob(before), after: blob(after), commit, at: Number(seconds) * 1000 });
  }
  return files;
}

function objectNamed(root: string, name: string): string | undefined {
  const [id] = gitLines(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
  return id && /^[\da-f]+$/.test(id) ? id : undefined;
}

/** By any name that git takes. The object itself is read, as it names its parents even where a shallow clone lacks them. */
export function readCommit(root: string, name: string): GitCommit | undefined {
  const hash = objectNamed(root, `${name}^{commit}`);
  const text = hash && readGit(root, ["cat-file", "commit", hash])?.toString();
  if (!hash || !text) return undefined;
  const [header = ""] = text.split("\n\n", 1);
  const message = text.slice(header.length + 2);
  const timeOf = (role: string): number =>
    Number(header.match(new RegExp(`^${role} .* (\\d+) \\S+$`, "m"))?.[1]) * 1000;
  const parents = [...header.matchAll(/^parent (\w+)$/gm)].map(([, parent = ""]) => parent);
  return { hash, parents, at: timeOf("committer"), authoredAt: timeOf("author"), subject: subjectOf(message), message };
}

/** Against its first parent. */
export function changesOf(root: string, { hash, parents }: GitCommit): ChangedFile[] {
  return changedFiles(root, [
    "diff-tree",
    "-r",
    "-M",
    "--root",
    "--no-commit-id",
    ...RAW,
    ...parents.slice(0, 1),
    hash,
  ]);
}

export function blobAt(root: string, commit: string, path: string): string | undefined {
  return objectNamed(root, `${commit}:${path}`);
}

/** The versions of these files in a commit and those before it, the latest first. */
export function versionsOf(root: string, commit: string, paths: string[], since = 0): ChangedFile[] {
  const limits = [`--max-count=${MAX_VERSIONS}`, `--max-age=${Math.floor(since / 1000)}`];
  const asked = `${[commit, "--", ...paths].join("\n")}\n`;
  return paths.length > 0
    ? changedFiles(root, [...LOG, "--no-follow", "--no-renames", ...limits, "--stdin"], asked)
    : [];
}

/** The name that a file has in the last commit, where it was renamed since. */
export function committedName(root: string, path: string): string {
  const staged = changedFiles(root, ["diff-index", "--cached", "-M", "--diff-filter=R", ...RAW, "HEAD"]);
  return staged.find((file) => file.path === path)?.oldPath ?? path;
}

/** The renamings that led to a file's name, the latest first. */
export function renamesOf(root: string, path: string): ChangedFile[] {
  return changedFiles(root, [...LOG, "--follow", "-M", "--diff-filter=R", "HEAD", "--", path]);
}

/** The commit that last changed more than a line's spacing, and where the line stood there. */
export function originOf(
  root: string,
  commit: string,
  path: string,
  line: number,
): { hash: string; line: number; path: string } | undefined {
  const options = ["--porcelain", "-w", "--no-textconv", "--no-ignore-revs-file", `-L${line},${line}`];
  const lines = gitLines(root, ["blame", ...options, commit, "--", path]);
  const [hash, number] = lines[0]?.split(" ") ?? [];
  const name = lines.find((own) => own.startsWith("filename "))?.slice("filename ".length);
  return hash && name ? { hash, line: Number(number), path: unquoted(name) } : undefined;
}

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Git writes an unusual name as a C string of its bytes. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_all, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

export function isAncestor(root: string, older: string, newer: string): boolean {
  return readGit(root, ["merge-base", "--is-ancestor", older, newer]) !== undefined;
}

/** Whether a commit before this one has that text in its message. */
export function wasSaidBefore(root: string, { parents }: GitCommit, text: string): boolean {
  return (
    parents.length > 0 &&
    gitLines(root, ["rev-list", "-1", "--fixed-strings", `--grep=${text}`, ...parents, "--"]).length > 0
  );
}
