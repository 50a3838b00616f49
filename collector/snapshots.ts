// Copies a live session's harness files when it starts and whenever they have changed, so that they can be cited later
// as they were.

import { CLAUDE_CODE } from "../core/claude-code/names";
import { digest } from "../core/digest";
import { factsOf } from "../core/facts";
import type { Store } from "../db/connection";
import { currentRevision } from "../db/counters";
import { storeEvidence } from "../db/evidence";
import { sessionFacts } from "../db/facts";
import { latestRunOf, sessionsChangedSince } from "../db/sessions";
import { harnessFiles } from "./claude-code/harness-files";
import type { RecorderOptions } from "./recorder/messages";

/** Today's files say nothing about a session that was last active longer ago than this. */
const LIVE_MS = 60_000;

export class Snapshots {
  private readonly lastTaken = new Map<string, string>();
  private revision: number;

  constructor(
    private readonly store: Store,
    private readonly options: RecorderOptions,
  ) {
    this.revision = currentRevision(store);
  }

  takeFirst(session: string, project: string): void {
    if (!this.lastTaken.has(session)) this.take(session, project, []);
  }

  /** Looks at the files of each session that has moved on since the last call. */
  takeOfLiveSessions(): void {
    const { store, options } = this;
    const since = this.revision;
    this.revision = currentRevision(store);
    if (since === this.revision) return;
    for (const { id, harness, project } of sessionsChangedSince(store, since, Date.now() - LIVE_MS)) {
      // A run takes the snapshots of its own sessions, as only it knows their environment and their --settings.
      if (harness !== CLAUDE_CODE || !project || latestRunOf(store, id, Date.now() - LIVE_MS) !== options.run) continue;
      const loaded = factsOf(sessionFacts(store, id), "session").flatMap((fact) => fact.loaded ?? []);
      this.take(id, project, loaded);
    }
  }

  private take(session: string, project: string, loaded: string[]): void {
    const { configFolder, flagSettings, run } = this.options;
    const files = [...harnessFiles(configFolder, project, loaded), ...(flagSettings ? [flagSettings] : [])];
    const json = JSON.stringify(files);
    if (this.lastTaken.get(session) === digest(json)) return;
    const meta = { kind: "snapshot", harness: CLAUDE_CODE, session, at: Date.now() } as const;
    if (files.length > 0 || this.lastTaken.has(session))
      storeEvidence(this.store, { meta, body: Buffer.from(json) }, run);
    this.lastTaken.set(session, digest(json));
  }
}
