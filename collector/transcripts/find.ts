import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../../core/util/text";
import type { LogFolder } from "../clients/client";
import { CLIENTS } from "../harnesses";
import type { Environment } from "../system/home";

export interface FoundFile {
  path: string;
  size: number;
  modifiedAt: number;
  /** Changes whenever the file does. The change time catches a rewrite that keeps size and modification time. */
  stamp: string;
}

const EXTENSIONS = [".jsonl", ".jsonl.zst", ".jsonl.zstd"];
const EXTENSION = /\.jsonl(?:\.zstd?)?$/i;

const LOGS = CLIENTS.flatMap(({ logs }) => logs ?? []);

export const logFolders = (env: Environment = process.env): LogFolder[] => LOGS.flatMap(({ folders }) => folders(env));

export const isSideFile = (path: string): boolean => LOGS.some((logs) => logs.isSideFile?.(path));

function currentIn(folder: string): Dirent[] {
  return LOGS.reduce(
    (entries, { current }) => current?.(entries) ?? entries,
    readdirSync(folder, { withFileTypes: true }),
  );
}

export function isTranscriptName(path: string): boolean {
  return EXTENSION.test(path);
}

export function isCompressed(path: string): boolean {
  return /\.zstd?$/i.test(path);
}

export function withoutExtension(path: string): string {
  return path.replace(EXTENSION, "");
}

/** The file at `root`, or the transcripts and side files below it. A path that does not exist gives none. */
export function findFiles(root: string, report: (problem: string) => void): FoundFile[] {
  const found: FoundFile[] = [];
  const visited = new Set<string>();
  const visit = (path: string): void => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isFile()) {
        found.push({
          path,
          size: stats.size,
          modifiedAt: stats.mtimeMs,
          stamp: `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`,
        });
      }
      if (!stats?.isDirectory()) return;
      const real = realpathSync(path);
      if (visited.has(real)) return;
      visited.add(real);
      for (const entry of currentIn(path)) {
        const child = join(path, entry.name);
        const isFolder = entry.isSymbolicLink()
          ? statSync(child, { throwIfNoEntry: false })?.isDirectory()
          : entry.isDirectory();
        if (isFolder || isTranscriptName(child) || isSideFile(child)) visit(child);
      }
    } catch (error) {
      report(`Cannot read ${path}: ${errorMessage(error)}`);
    }
  };
  visit(root);
  return found;
}

/** What is at a path. For a transcript, also the folder beside it, which holds its subagents and large tool results. */
export function findWithSideFiles(path: string, report: (problem: string) => void): FoundFile[] {
  const beside = isTranscriptName(path) ? findFiles(withoutExtension(path), report) : [];
  return [...findFiles(path, report), ...beside];
}

/** A session's log in whichever form it has, and its folder. `path` has no extension. */
export function findSessionFiles(path: string, report: (problem: string) => void): FoundFile[] {
  const logs = EXTENSIONS.flatMap((extension) => findFiles(path + extension, report));
  const inFolder = findFiles(path, report).filter((file) => file.path !== path);
  return [...logs, ...inFolder];
}

export function newestFirst(files: FoundFile[]): FoundFile[] {
  return files.toSorted((a, b) => b.modifiedAt - a.modifiedAt);
}
