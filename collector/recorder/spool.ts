// The folder for what must outlive this process and is not yet in the database. Any Reins process takes it from there.

import { randomBytes } from "node:crypto";
import {
  close,
  closeSync,
  mkdirSync,
  open,
  openSync,
  renameSync,
  rmSync,
  unlink,
  write,
  writeFile,
  writeFileSync,
  writeSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { serialize } from "node:v8";
import type { GapMeta } from "../../core/model/evidence";
import { attempt } from "../../core/util/attempt";
import { asArrival } from "./losses";
import type { Arrival, IntakeOptions } from "./messages";
import { ENDED, RESERVE_SUFFIX, spoolFolder } from "./waiting";

/** What one file holds. Its name starts with the id of the process that wrote it, until that has done with it. */
export interface Spooled {
  options: IntakeOptions;
  arrivals: Arrival[];
}

const RESERVE_BYTES = 64 * 1024;
const OWNER_ONLY = { mode: 0o600 };

const ignore = (): void => undefined;
const writeAt = promisify(write);

/** Nothing here throws: the disk may be full. */
export class Spool {
  private readonly stem: string;
  private readonly options: IntakeOptions;
  private files = 0;
  private readonly kept = new Set<string>();
  /** A file that is filled at the start, so that gaps can be written into it when there is no room left. */
  private reserve?: number;
  private unwritten?: () => GapMeta[];
  private writing = Promise.resolve();
  private notedBytes = 0;
  private isClosed = false;
  hasGaps = false;

  constructor(home: string, { run, bodyFolders, ownBodyFolder, startedIn }: IntakeOptions) {
    this.stem = join(spoolFolder(home), `${process.pid}-${randomBytes(4).toString("hex")}`);
    this.options = { run, bodyFolders, ownBodyFolder, startedIn };
    attempt(() => {
      mkdirSync(spoolFolder(home), { recursive: true, mode: 0o700 });
      this.reserve = openSync(this.stem + RESERVE_SUFFIX, "w", OWNER_ONLY.mode);
      writeSync(this.reserve, Buffer.alloc(RESERVE_BYTES));
    });
  }

  /** Resolves to a function that removes the copy again, if there was room for one. */
  keep(arrival: Arrival): Promise<(() => void) | undefined> {
    const path = this.nextPath();
    const remove = (): void => {
      this.kept.delete(path);
      unlink(path, ignore);
    };
    // An agent waits for this, and with promises it takes twice as long.
    return new Promise((resolve) =>
      open(path, "w", OWNER_ONLY.mode, (error, file) => {
        if (error) return resolve(undefined);
        writeFile(file, this.pack([arrival]), (error) => {
          resolve(error ? undefined : remove);
          setImmediate(close, file, error ? remove : ignore);
        });
      }),
    );
  }

  /** Returns whether there was room. */
  keepNow(arrival: Arrival): boolean {
    const path = this.nextPath();
    try {
      writeFileSync(path, this.pack([arrival]), OWNER_ONLY);
      return true;
    } catch {
      attempt(() => rmSync(path));
      return false;
    }
  }

  /** The gaps that there will be if this process ends now, asked for once the disk is ready. That may have stalled. */
  noteGaps(gaps: () => GapMeta[]): void {
    if (this.isClosed) return;
    const isWaiting = this.unwritten !== undefined;
    this.unwritten = gaps;
    if (!isWaiting) this.writing = this.writing.then(() => this.writeGaps()).catch(() => undefined);
  }

  async close(gaps: GapMeta[]): Promise<void> {
    this.noteGaps(() => gaps);
    this.isClosed = true;
    await this.writing;
    const { reserve } = this;
    if (reserve !== undefined) attempt(() => closeSync(reserve));
    if (this.hasGaps) this.kept.add(this.stem + RESERVE_SUFFIX);
    else attempt(() => rmSync(this.stem + RESERVE_SUFFIX));
    // A run's server lives on for what its agent left running, and the next command must not wait for that.
    for (const path of this.kept) attempt(() => renameSync(path, join(dirname(path), `${ENDED}-${basename(path)}`)));
  }

  private async writeGaps(): Promise<void> {
    const gaps = this.unwritten?.() ?? [];
    this.unwritten = undefined;
    if (gaps.length === 0 && !this.hasGaps) return;
    this.hasGaps = gaps.length > 0;
    const packed = this.pack(gaps.map(asArrival));
    // Zeros cover the rest of a longer note, whose sessions may be pruned.
    const bytes = Buffer.concat([packed], Math.max(packed.length, this.notedBytes));
    this.notedBytes = packed.length;
    if (this.reserve !== undefined) await writeAt(this.reserve, bytes, 0, bytes.length, 0);
  }

  private nextPath(): string {
    const path = `${this.stem}-${this.files++}`;
    this.kept.add(path);
    return path;
  }

  private pack(arrivals: Arrival[]): Buffer {
    return serialize({ options: this.options, arrivals } satisfies Spooled);
  }
}
