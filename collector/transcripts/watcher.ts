// Follows transcripts as they grow. Only project folders are watched, as a watch on every session's folder would
// run into the system's limit. A session that shows signs of life is then polled, together with its side folder.

import { existsSync, type FSWatcher, readdirSync, watch } from "node:fs";
import { join } from "node:path";
import type { Store } from "../../db/connection";
import type { RecorderOptions } from "../recorder/messages";
import { type FoundFile, findFiles, findSessionFiles, isTranscriptName, newestFirst } from "./find";
import { type Reader, readFile } from "./read-file";

/** Catches whatever the system's notifications missed. */
const RESCAN_MS = 60_000;
const ACTIVE_MS = 10 * 60_000;

export class Watcher {
  private readonly root: string;
  private readonly reader: Reader;
  private readonly watches = new Map<string, FSWatcher | undefined>();
  /** The transcripts that are polled, each with the time of its last change. */
  private readonly active = new Map<string, number>();
  private readonly followed = new Set<string>();
  private readonly stamps = new Map<string, string>();
  private scannedAt = 0;

  constructor(
    store: Store,
    private readonly options: RecorderOptions,
    report: (problem: string) => void,
  ) {
    this.root = join(options.configFolder, "projects");
    this.reader = { store, run: options.run, report };
  }

  /** Follows these sessions from now on. Their folders are searched for, as the client's naming of them varies. */
  follow(sessions: string[]): void {
    for (const session of sessions) {
      if (this.followed.has(session) || !/^[\w-]+$/.test(session)) continue;
      const path = this.projectFolders()
        .map((folder) => join(folder, `${session}.jsonl`))
        .find(existsSync);
      if (!path) continue;
      this.followed.add(session);
      this.active.set(path, Date.now());
    }
  }

  /** Yields after each batch that it stores. */
  *readChanges(): Generator<number> {
    if (this.options.transcripts === "all") yield* this.readFiles(this.scan());
    for (const [path, changedAt] of this.active) {
      for (const size of this.readFiles(findSessionFiles(path, this.reader.report))) {
        this.active.set(path, Date.now());
        yield size;
      }
      if (this.options.transcripts === "all" && Date.now() - changedAt > ACTIVE_MS) this.active.delete(path);
    }
  }

  private *readFiles(files: FoundFile[]): Generator<number> {
    for (const file of newestFirst(files.filter(({ path, stamp }) => this.stamps.get(path) !== stamp))) {
      yield* readFile(file, this.reader);
      this.stamps.set(file.path, file.stamp);
    }
  }

  private projectFolders(): string[] {
    try {
      return readdirSync(this.root).map((name) => join(this.root, name));
    } catch {
      return [];
    }
  }

  /** The files of folders not seen before, and now and then all files. */
  private scan(): FoundFile[] {
    const folders = new Set(this.projectFolders());
    for (const [folder, watching] of this.watches) {
      if (folders.has(folder)) continue;
      watching?.close();
      this.watches.delete(folder);
    }
    const fresh = [...folders].filter((folder) => !this.watches.has(folder));
    for (const folder of fresh) this.watch(folder);
    const isDue = Date.now() - this.scannedAt > RESCAN_MS;
    if (isDue) this.scannedAt = Date.now();
    const files = (isDue ? [this.root] : fresh).flatMap((folder) => findFiles(folder, this.reader.report));
    for (const { path, modifiedAt } of files) {
      if (isTranscriptName(path) && Date.now() - modifiedAt < ACTIVE_MS) this.active.set(path, modifiedAt);
    }
    return files;
  }

  private watch(folder: string): void {
    try {
      const watching = watch(folder, (_event, name) => {
        if (name) this.active.set(join(folder, isTranscriptName(name) ? name : `${name}.jsonl`), Date.now());
      });
      this.watches.set(
        folder,
        watching.on("error", () => this.watches.delete(folder)),
      );
    } catch {
      // The system has no watches left, so this folder is left to the rescan.
      this.watches.set(folder, undefined);
    }
  }
}
