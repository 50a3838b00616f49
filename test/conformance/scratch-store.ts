// Puts evidence and log files into a scratch database, with no server in between.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findWithSideFiles } from "../../collector/transcripts/find";
import { readFile } from "../../collector/transcripts/read-file";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { recentProblems } from "../../db/queries/status";
import { loadSession, sessionsChangedSince } from "../../db/sessions";
import { openStore } from "../../db/store/open";

/** An item is a piece of evidence or a path. With `stepwise`, sessions are derived after each. */
export function withSessions(items, check, stepwise = false) {
  const home = mkdtempSync(join(tmpdir(), "reins-test-"));
  const store = openStore(home);
  const problems = [];
  const report = (problem) => problems.push(problem);
  try {
    for (const item of items) {
      if (typeof item !== "string") storeEvidence(store, item);
      else for (const file of findWithSideFiles(item, report)) Array.from(readFile(file, { store, report }));
      if (stepwise) catchUp(store);
    }
    catchUp(store);
    const sessions = sessionsChangedSince(store, 0, -1).map(({ id }) => loadSession(store, id));
    return check(sessions, store, [...problems, ...recentProblems(store, 5)]);
  } finally {
    store.$client.close();
    rmSync(home, { recursive: true });
  }
}
