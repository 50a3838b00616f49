import type { HarnessFile } from "../evidence";
import type { Finding, Part, Window } from "../health";
import type { SessionUse } from "../session-use";

/** The disk, read only. Paths are whole and have slashes, unless said otherwise. */
export interface Tree {
  /** From the project's folder. What git ignores by folder, and installed packages, are left out. */
  files: readonly string[];
  folders: readonly string[];
  /** False where the project was too large to list, so that a file may be missing from `files`. */
  isWhole: boolean;
  /** With links followed. Undefined where nothing is there. */
  kindOf(path: string): "file" | "folder" | undefined;
  /** Always true on Windows. */
  isExecutable(path: string): boolean;
  /** Whether git would ignore it, which marks what is made at run time. It need not exist. */
  isIgnored(path: string): boolean;
  /** With secrets masked. Undefined where it is missing, binary or large. */
  read(path: string): string | undefined;
}

/** What a check looks at. Its paths are whole and have slashes. */
export interface Subject {
  project: string;
  home: string;
  /** The client's own folder, `~/.claude` as a rule. */
  config: string;
  /** The harness files. A file that is reached by several links is listed once. */
  files: HarnessFile[];
  /** Harness files that are there but could not be read. */
  unreadable: { path: string; reason: string }[];
  parts: Part[];
  tree: Tree;
  /** The project's recorded sessions, the earliest first. */
  history?: { window: Window; sessions: SessionUse[] };
}

/** A finding as a check reports it: `path` is whole. `about` tells it from the check's others in that file. */
export type Detection = Omit<Finding, "id" | "check">;

export interface Check {
  name: string;
  /** A few words, for headings. */
  title: string;
  /** When it fires, and when it keeps silent, for the manual. */
  description: string;
  /** One that reads files runs before the sessions are known, so it sees no history and no part's use. */
  reads: "files" | "sessions";
  run(subject: Subject): Detection[];
}
