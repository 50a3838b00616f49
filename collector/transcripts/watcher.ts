// Follows session logs as they grow. Only the folders that hold many sessions are watched, as a watch on every
// session's folder would run into the system's limit. A session that shows signs of life is then polled.

import { type FSWatcher, watch } from "node:fs";
import { dirname, join } from "node:path";
import type { Store } from "../../db/store/connection";
import {
  type FoundFile,
  findFiles,
  findSessionFiles,
  isTranscriptName,
  logFolders,
  newestFirst,
  withoutExtension,
} from "./find";
import { changedFiles, storeSteps } from "./import-files";
import { Listings } from "./listings";
import { type Reader, readFile } from "./read-file";

/** Catches whatever the system's notifications missed. It is due sooner where some folder has none. */
const RESCAN_MS = { watched: 5 * 60_000, unwatched: 60_000 };
const ACTIVE_MS = 10 * 60_000;

export interface WatchOptions {
  /** Which transcripts to read. */
  transcripts: "all" | "recorded" | "none";
  /** Set under `reins run`. */
  run?: string;
}

export class Watcher {
  private readonly logFolders = logFolders();
  private readonly listings = new Listings();
  private readonly reader: Reader;
  private readonly watches = new Map<string, FSWatcher | undefined>();
  /** The sessions that are polled, by path without extension, each with the time of its last change. */
  private readonly active = new Map<string, number>();
  /** Those to follow whose logs are not there yet. */
  private readonly sought = new Set<string>();
  private readonly followed = new Set<string>();
  private readonly stamps = new Map<string, string>();
  private scannedAt = 0;

  constructor(
    store: Store,
    private readonly options: WatchOptions,
    report: (problem: string) => void,
  ) {
    this.reader = { store, run: options.run, report };
  }

  /** Follows these sessions from now on. Their folders are searched for, as the clients' naming of them varies. */
  follow(sessions: string[]): void {
    const { sought } = this;
    for (const session of sessions) if (!this.followed.has(session)) sought.add(session);
    if (sought.size === 0) return;
    for (const { root, depth, sessionOf = String } of this.logFolders) {
      for (const folder of this.listings.down(root, depth)) {
        for (const name of this.listings.of(folder)?.names ?? []) {
          const session = sessionOf(name);
          if (!sought.has(session)) continue;
          this.followed.add(session);
          this.active.set(join(folder, name), Date.now());
        }
      }
    }
    for (const session of this.followed) sought.delete(session);
  }

  /** Yields after each batch that it stores. */
  *readChanges(): Generator<number> {
    try {
      yield* this.readChanged();
    } catch (error) {
      // The files that were found and not yet read would otherwise wait for the next rescan.
      this.scannedAt = 0;
      throw error;
    }
  }

  private *readChanged(): Generator<number> {
    if (this.options.transcripts === "all") yield* this.readFound(this.scan());
    for (const [path, changedAt] of this.active) {
      // A new folder of many sessions is watched, not polled.
      const isOver = this.watches.has(path) || Date.now() - changedAt > ACTIVE_MS;
      if (this.options.transcripts === "all" && isOver) this.active.delete(path);
      for (const size of this.readFiles(findSessionFiles(path, this.reader.report))) {
        this.active.set(path, Date.now());
        yield size;
      }
    }
  }

  private *readFound(found: FoundFile[]): Generator<number> {
    const files = found.filter(({ path, stamp }) => this.stamps.get(path) !== stamp);
    yield* storeSteps(changedFiles(this.reader.store, files), this.reader);
    for (const { path, stamp } of files) this.stamps.set(path, stamp);
  }

  private *readFiles(files: FoundFile[]): Generator<number> {
    for (const file of newestFirst(files.filter(({ path, stamp }) => this.stamps.get(path) !== stamp))) {
      yield* readFile(file, this.reader);
      this.stamps.set(file.path, file.stamp);
    }
  }

  /** The files of folders not seen before, and now and then all files. */
  private scan(): FoundFile[] {
    const folders = new Set(this.logFolders.flatMap(({ root, depth }) => this.listings.down(root, depth)));
    for (const [folder, watching] of this.watches) {
      if (folders.has(folder)) continue;
      watching?.close();
      this.watches.delete(folder);
    }
    const fresh = new Set([...folders].filter((folder) => !this.watches.has(folder)));
    for (const folder of fresh) this.watch(folder);
    const isWatched = [...this.watches.values()].every(Boolean);
    const isDue = Date.now() - this.scannedAt > (isWatched ? RESCAN_MS.watched : RESCAN_MS.unwatched);
    if (isDue) this.scannedAt = Date.now();
    const unread = isDue ? folders : fresh;
    const files = [...unread]
      .filter((folder) => !unread.has(dirname(folder)))
      .flatMap((folder) => findFiles(folder, this.reader.report));
    for (const { path, modifiedAt } of files) {
      if (isTranscriptName(path) && Date.now() - modifiedAt < ACTIVE_MS)
        this.active.set(this.sessionPath(path), modifiedAt);
    }
    return files;
  }

  /** The entry of a watched folder that a file is, or is in. */
  private sessionPath(path: string): string {
    const folder = dirname(path);
    return this.watches.has(folder) || folder === path ? withoutExtension(path) : this.sessionPath(folder);
  }

  private watch(folder: string): void {
    try {
      const watching = watch(folder, (_event, name) => {
        if (name) this.active.set(join(folder, withoutExtension(name)), Date.now());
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
