import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isSideFile } from "../../core/claude-code/side-files";
import { errorMessage } from "../../core/text";

export interface FoundFile {
  path: string;
  size: number;
  modifiedAt: number;
  /** Changes whenever the file does. The change time catches a rewrite that keeps size and modification time. */
  stamp: string;
}

export function isTranscriptName(path: string): boolean {
  return /\.jsonl$/i.test(path);
}

/** The folder beside a transcript, which holds its subagents and its large tool results. */
export function sideFolder(transcript: string): string {
  return transcript.replace(/\.jsonl$/i, "");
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
      for (const entry of readdirSync(path, { withFileTypes: true })) {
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

/** A transcript with all that belongs to it. */
export function findSessionFiles(transcript: string, report: (problem: string) => void): FoundFile[] {
  const beside = isTranscriptName(transcript) ? findFiles(sideFolder(transcript), report) : [];
  return [...findFiles(transcript, report), ...beside];
}

export function newestFirst(files: FoundFile[]): FoundFile[] {
  return files.toSorted((a, b) => b.modifiedAt - a.modifiedAt);
}
