// Works through the backlog with all that a session needs, and has a second thread help where it is long.

import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import type { HarnessFile } from "../../core/model/evidence";
import { WATCHED_MS } from "../../core/model/snapshots";
import { attempt } from "../../core/util/attempt";
import { type BacklogOptions, backlogSteps, type Progress } from "../../db/derive";
import { freeAll, hasFreePieces } from "../../db/derive/backlog";
import { holdFacts } from "../../db/evidence/facts";
import { loadSummary } from "../../db/sessions";
import { releaseSession } from "../../db/sessions/contexts";
import { healthSteps } from "../../db/sessions/health";
import { cacheLittle, checkpointSeldom, homeOf, type Store } from "../../db/store/connection";
import { builtFile } from "../system/built-file";
import type { Snapshots } from "./snapshots";

const WORTH_A_THREAD_PIECES = 30;
const RETRY_MS = 30_000;
const RECENT_PROJECTS = 16;
const HELPER_LIMITS = { maxYoungGenerationSizeMb: 24 };

export interface HelperData {
  home: string;
  /** Set to 1 to stop it after its present step. */
  stop: Int32Array;
}

/** An entry of `Snapshots.recalled`, so that git is not asked twice. */
export type FromHelper = [session: string, upTo: number];

/** With its snapshot a session is assembled only once, and its health is worked out while its texts are in memory. */
export function wholeSessions(
  store: Store,
  snapshots: Snapshots,
): Required<Pick<BacklogOptions, "onRead" | "onDerived">> {
  const today = new LRUCache<string, HarnessFile[]>({ max: RECENT_PROJECTS, ttl: WATCHED_MS });
  return {
    onRead(session) {
      holdFacts(store, session);
      const listed = loadSummary(store, session);
      if (!listed?.pending || listed.endedAt > Date.now() - WATCHED_MS) return;
      // Its repository may be a guess until the sessions are placed, so only the disk is believed.
      snapshots.takeOfPastSessions([{ ...listed, repository: undefined }], today);
    },
    onDerived(session) {
      Array.from(healthSteps(store, session));
      releaseSession(store, session);
    },
  };
}

/** A backlog runs a long tail of code in two threads, so compiling it for speed competes with the work itself. */
function tuneEngine(): void {
  // V8 would let each heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=30 --no-turbo-inlining");
  // Node 20 optimises each small closure anew after every full collection. Later versions lack these flags.
  if (process.versions.node.startsWith("20."))
    setFlagsFromString("--max-bytecode-size-for-early-opt=0 --interrupt-budget=400000");
}

export class Backlog {
  private readonly stop = new Int32Array(new SharedArrayBuffer(4));
  private helping?: Promise<unknown>;
  private restsUntil = 0;

  constructor(
    private readonly store: Store,
    private readonly snapshots: Snapshots,
  ) {}

  *steps(): Generator<Progress> {
    for (const step of backlogSteps(this.store, wholeSessions(this.store, this.snapshots))) {
      this.getHelp();
      yield step;
    }
  }

  getHelp(): void {
    if (this.helping || this.stop[0] || Date.now() < this.restsUntil) return;
    if (!hasFreePieces(this.store, WORTH_A_THREAD_PIECES)) return;
    tuneEngine();
    cacheLittle(this.store);
    checkpointSeldom(this.store, true);
    const workerData: HelperData = { home: homeOf(this.store), stop: this.stop };
    const worker = new Worker(builtFile("backlog-worker.js"), { workerData, resourceLimits: HELPER_LIMITS });
    worker.on("message", ([session, upTo]: FromHelper) => this.snapshots.recalled.set(session, upTo));
    this.helping = once(worker, "exit")
      .catch(() => {
        // This thread does its work meanwhile, and reports the fault if it meets it too.
        this.restsUntil = Date.now() + RETRY_MS;
        attempt(() => freeAll(this.store));
      })
      .finally(() => {
        this.helping = undefined;
        attempt(() => checkpointSeldom(this.store, false));
      });
  }

  async stopHelp(): Promise<void> {
    Atomics.store(this.stop, 0, 1);
    await this.helping;
  }
}
