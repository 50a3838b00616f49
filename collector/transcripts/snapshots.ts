// Copies a live session's harness files when it starts and whenever they have changed, so that they can be cited later
// as they were.

import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import type { HarnessFile } from "../../core/model/evidence";
import { factsOf } from "../../core/model/facts";
import type { Summary } from "../../core/model/vocabulary";
import { groupBy } from "../../core/util/collections";
import { digest } from "../../core/util/digest";
import { isInBacklog } from "../../db/derive/backlog";
import { storeEvidence } from "../../db/evidence";
import { sessionFacts } from "../../db/evidence/facts";
import { hasSnapshot, latestRunOf, sessionsChangedSince } from "../../db/sessions";
import type { Store } from "../../db/store/connection";
import { currentRevision } from "../../db/store/counters";
import { CLIENTS } from "../harnesses";
import { THIS_DISK } from "../system/disk";
import { entriesOf } from "../system/home";

/** A session that was last active longer ago than this is a past one. */
const LIVE_MS = 60_000;

const FINDERS = new Map(CLIENTS.flatMap(({ name, harnessFiles }) => (harnessFiles ? [[name, harnessFiles]] : [])));

export interface SnapshotOptions {
  /** Set under `reins run`. */
  run?: string;
  /** The settings given on the client's command line, and the files that it was told not to load. */
  flagSettings?: HarnessFile[];
  unloadedSettings?: string[];
}

export class Snapshots {
  private readonly lastTaken = new Map<string, string>();
  private revision: number;

  constructor(
    private readonly store: Store,
    private readonly options: SnapshotOptions = {},
  ) {
    this.revision = currentRevision(store);
  }

  takeFirst(harness: string, session: string, project: string): void {
    if (!this.lastTaken.has(session)) this.take(harness, session, this.filesOf(harness, project));
  }

  /** Looks at the files of each session that has moved on since the last call. */
  takeOfChangedSessions(): void {
    const { store, options } = this;
    const since = this.revision;
    const revision = currentRevision(store);
    if (since === revision) return;
    const changed = sessionsChangedSince(store, since, -1).filter(({ imported }) => !imported);
    const liveSince = Date.now() - LIVE_MS;
    for (const { id, harness, project, endedAt } of changed) {
      // A run takes the snapshots of its own sessions, as only it knows their environment and their --settings.
      if (endedAt < liveSince || !FINDERS.has(harness) || !project || latestRunOf(store, id, liveSince) !== options.run)
        continue;
      const loaded = factsOf(sessionFacts(store, id), "session").flatMap((fact) => fact.loaded ?? []);
      this.take(harness, id, this.filesOf(harness, project, loaded));
    }
    if (options.run === undefined) this.takeOfPastSessions(changed.filter(({ endedAt }) => endedAt < liveSince));
    // Only now, so that a snapshot which the database could not take is tried again.
    this.revision = revision;
  }

  /** A session that was not watched gets today's files. Each has its date, which shows whether it is as it was then. */
  takeOfPastSessions(sessions: Pick<Summary, "id" | "harness" | "project" | "imported">[]): void {
    const distinct = new Map(sessions.toReversed().map((session) => [session.id, session]));
    const waiting = [...distinct.values()].filter(
      ({ id, harness, imported }) =>
        !imported &&
        FINDERS.has(harness) &&
        !this.lastTaken.has(id) &&
        !hasSnapshot(this.store, id) &&
        !isInBacklog(this.store, id),
    );
    for (const [harness, alike] of groupBy(waiting, (session) => session.harness)) {
      for (const [project, own] of groupBy(alike, (session) => session.project ?? undefined)) {
        const files = this.filesOf(harness, project);
        for (const { id } of own) this.take(harness, id, files);
      }
    }
  }

  private filesOf(harness: string, project: string, loaded: string[] = []): HarnessFile[] {
    // A session that ran in a container or on another machine names a folder that is not here.
    const isHere = isAbsolute(project) && entriesOf(project).length > 0;
    return (isHere && FINDERS.get(harness)?.(THIS_DISK, project, loaded)) || [];
  }

  private take(harness: string, session: string, found: HarnessFile[]): void {
    const { flagSettings = [], unloadedSettings = [], run } = this.options;
    const files = [...found.filter(({ path }) => !unloadedSettings.includes(path)), ...flagSettings];
    const json = JSON.stringify(files);
    if (this.lastTaken.get(session) === digest(json)) return;
    const meta = { kind: "snapshot", harness, session, at: Date.now(), home: homedir() } as const;
    if (files.length > 0 || this.lastTaken.has(session))
      storeEvidence(this.store, { meta, body: Buffer.from(json) }, run);
    this.lastTaken.set(session, digest(json));
  }
}
