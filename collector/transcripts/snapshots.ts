// Copies a live session's harness files when it starts and whenever they have changed, so that they can be cited later
// as they were. A session that nobody watched gets them from git.

import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import type { HarnessFile } from "../../core/model/evidence";
import { factsOf, loadAs, timeOf } from "../../core/model/facts";
import type { Summary } from "../../core/model/session";
import { lastTimeOf, WATCHED_MS } from "../../core/model/snapshots";
import { SPACING } from "../../core/session/checkpoints/cut";
import { stepsOf } from "../../core/session/work-tree";
import { uniqueBy } from "../../core/util/collections";
import { digest } from "../../core/util/digest";
import { type Cache, remembered } from "../../core/util/memo";
import { isInBacklog } from "../../db/derive/backlog";
import { presentFacts } from "../../db/derive/checkpoints";
import { loadEvidence, storeEvidence } from "../../db/evidence";
import { extentOf } from "../../db/evidence/extent";
import { factLoader, sessionFacts } from "../../db/evidence/facts";
import { latestRunOf, latestSnapshot, loadSummary, sessionsChangedSince, unwatchedSessions } from "../../db/sessions";
import { homeOf, type Store } from "../../db/store/connection";
import { currentRevision } from "../../db/store/counters";
import type { FirstFiles } from "../clients/launch";
import { CLIENTS } from "../harnesses";
import { type Disk, THIS_DISK } from "../system/disk";
import { entriesOf } from "../system/home";
import { PastFinder } from "./past-files";
import { type Located, type Place, placeOf } from "./session-place";
import { withoutUnusedBodies } from "./unused-bodies";

const FINDERS = new Map(CLIENTS.flatMap(({ name, harnessFiles }) => (harnessFiles ? [[name, harnessFiles]] : [])));

export interface SnapshotOptions {
  /** Set under `reins run`. */
  run?: string;
  /** The settings and plugins given on the client's command line, and the files that it was told not to load. */
  flagSettings?: HarnessFile[];
  unloadedSettings?: string[];
  firstFiles?: FirstFiles;
}

export class Snapshots {
  private readonly lastTaken = new Map<string, string>();
  /** Up to when each session's past has been looked for. */
  readonly recalled = new Map<string, number>();
  private readonly loaded = new Map<string, { upTo: number; paths: string[] }>();
  private readonly past = new PastFinder();
  private revision: number;

  constructor(
    private readonly store: Store,
    private readonly options: SnapshotOptions = {},
  ) {
    this.revision = currentRevision(store);
  }

  takeFirst(harness: string, session: string, project: string): void {
    if (this.lastTaken.has(session)) return;
    const first = this.lastTaken.size === 0 ? this.options.firstFiles : undefined;
    if (first?.harness === harness && first.project === project && Date.now() - first.at < WATCHED_MS)
      this.take(harness, session, first.files, first.at);
    this.take(harness, session, this.filesOf(harness, project));
  }

  /** Looks at the files of each session that has moved on since the last call, or that may have without being derived. */
  takeOfChangedSessions(underived: Summary[] = []): void {
    const { store, options } = this;
    const since = this.revision;
    const revision = currentRevision(store);
    const derived = since === revision ? [] : sessionsChangedSince(store, since, -1);
    const changed = uniqueBy([...derived, ...underived], ({ id }) => id);
    for (const session of changed) this.takeIfLive(session);
    if (options.run === undefined) this.takeOfPastSessions(changed);
    // Only now, so that a snapshot which the database could not take is tried again.
    this.revision = revision;
  }

  /** A snapshot has its session assembled whole, which one that is taken up again is about to be in any case. */
  takeOfResumedSessions(stale: string[]): void {
    const { store } = this;
    for (const id of stale) {
      const session = this.lastTaken.has(id) ? undefined : loadSummary(store, id);
      if (!session || session.counts.rounds < SPACING.first) continue;
      this.takeIfLive({ ...session, endedAt: lastTimeOf(sessionFacts(store, id, extentOf(store, id).evidence - 1)) });
    }
  }

  private takeIfLive({ id, harness, project, endedAt, imported }: Summary): void {
    const liveSince = Date.now() - WATCHED_MS;
    if (imported || endedAt < liveSince || !FINDERS.has(harness) || !project) return;
    // A run takes the snapshots of its own sessions, as only it knows their environment and their --settings.
    if (latestRunOf(this.store, id, liveSince) === this.options.run)
      this.take(harness, id, this.filesOf(harness, project, this.loadedBy(id)));
  }

  /** Where git cannot tell, they get today's files. Each has its date, which shows whether it is as it was then. */
  takeOfPastSessions(sessions: Located[], today: Cache<string, HarnessFile[]> = new Map()): void {
    const { store } = this;
    for (const session of uniqueBy(sessions, ({ id }) => id)) {
      const { id, harness, project, imported, endedAt = 0 } = session;
      if (!project || !FINDERS.has(harness) || endedAt <= (this.recalled.get(id) ?? -1) || isInBacklog(store, id))
        continue;
      const copy = (): HarnessFile[] =>
        remembered(today, `${harness}\0${project}`, () => this.filesOf(harness, project));
      const place = placeOf(homeOf(store), session);
      // A worktree that was removed had its user's and its main checkout's files too.
      const around = (): HarnessFile[] =>
        remembered(today, `${harness}\0${project}\0`, () => FINDERS.get(harness)?.(THIS_DISK, project, []) ?? []);
      const isFromGit = place !== undefined && this.takeFromGit(id, place, around);
      if (!isFromGit && !imported && !this.lastTaken.has(id) && latestSnapshot(store, id) === undefined)
        this.take(
          harness,
          id,
          withoutUnusedBodies(copy(), () => sessionFacts(store, id)),
        );
    }
  }

  /** For those that were stored before git could be asked: by an earlier Reins, or before their clone was there. */
  *takeOfUnwatchedSessions(): Generator<void> {
    for (const session of unwatchedSessions(this.store)) {
      const { id, harness, repository, startedAt } = session;
      if (!repository || !FINDERS.has(harness) || this.recalled.has(id) || !this.past.reaches(repository, startedAt))
        continue;
      yield this.takeOfPastSessions([session]);
    }
  }

  /** Returns whether the session has files from git. */
  private takeFromGit(session: string, place: Place, copy: () => HarnessFile[]): boolean {
    const { store } = this;
    const [facts, load] = [sessionFacts(store, session), factLoader(store)];
    const end = lastTimeOf(facts) + WATCHED_MS;
    const taken = factsOf(facts, "snapshot").sort((a, b) => timeOf(a) - timeOf(b));
    const first = taken.find(({ commit }) => !commit);
    const isWatched = first !== undefined && timeOf(first) <= end;
    this.recalled.set(session, isWatched ? Infinity : end);
    const steps = stepsOf(facts).filter(({ at }) => !isWatched || at < timeOf(first) - WATCHED_MS);
    if (steps.length === 0) return false;
    const copies =
      loadAs(load, "snapshot", first?.ref)?.content ?? (place.isHere ? withoutUnusedBodies(copy(), () => facts) : []);
    const find = (disk: Disk, project: string): HarnessFile[] => FINDERS.get(place.harness)?.(disk, project, []) ?? [];
    const found = this.past.find(place, steps, load, find, copies);
    const after = taken.findLast(({ commit }) => commit)?.at ?? 0;
    const home = first?.home ?? (place.isHere ? homedir() : undefined);
    for (const { at, commit, files } of found.filter(({ at }) => at > after)) {
      const meta = { kind: "snapshot", harness: place.harness, session, at, home, commit } as const;
      storeEvidence(store, { meta, body: Buffer.from(JSON.stringify(files)) });
    }
    return found.length > 0;
  }

  /** The instruction files that the client says it has loaded. */
  private loadedBy(session: string): string[] {
    const { upTo = 0, paths = [] } = this.loaded.get(session) ?? {};
    const facts = upTo > 0 ? sessionFacts(this.store, session, upTo) : presentFacts(this.store, session);
    const all = [...new Set([...paths, ...factsOf(facts, "session").flatMap((fact) => fact.loaded ?? [])])];
    this.loaded.set(session, { upTo: facts.reduce((last, { ref }) => Math.max(last, ref[0]), upTo), paths: all });
    return all;
  }

  private filesOf(harness: string, project: string, loaded: string[] = []): HarnessFile[] {
    // A session that ran in a container or on another machine names a folder that is not here.
    const isHere = isAbsolute(project) && entriesOf(project).length > 0;
    return (isHere && FINDERS.get(harness)?.(THIS_DISK, project, loaded)) || [];
  }

  /** Whether another process took the same copy last. */
  private isOnRecord(session: string, json: string): boolean {
    const id = latestSnapshot(this.store, session);
    const { meta, body } = (id !== undefined && loadEvidence(this.store, id)) || {};
    return meta?.kind === "snapshot" && !meta.commit && body !== undefined && Buffer.from(json).equals(body);
  }

  private take(harness: string, session: string, found: HarnessFile[], at = Date.now()): void {
    const { flagSettings = [], unloadedSettings = [], run } = this.options;
    const replaced = new Set(flagSettings.flatMap(({ plugin }) => plugin ?? []));
    const loaded = found.filter(({ path, plugin = "" }) => !unloadedSettings.includes(path) && !replaced.has(plugin));
    const files = [...loaded, ...flagSettings];
    const json = JSON.stringify(files);
    if (this.lastTaken.get(session) === digest(json)) return;
    const meta = { kind: "snapshot", harness, session, at, home: homedir() } as const;
    if (this.lastTaken.has(session) || (files.length > 0 && !this.isOnRecord(session, json)))
      storeEvidence(this.store, { meta, body: Buffer.from(json) }, run);
    this.lastTaken.set(session, digest(json));
  }
}
