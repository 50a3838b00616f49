// A project's trend, from its sessions, scans and eval runs.

import { trendOf } from "../../core/analysis/health/trend";
import { clientChanges, fileChanges } from "../../core/analysis/health/trend/changes";
import { clientTexts } from "../../core/analysis/health/trend/vitals";
import type { Change, Revision, TextChange, Trend } from "../../core/analysis/health/trend/vocabulary";
import { watchedEdits } from "../../core/analysis/health/trend/watched-edits";
import type { Vitals } from "../../core/model/session-use";
import { DAY_MS } from "../../core/util/days";
import { loadContexts } from "../sessions/contexts";
import { evalRunsOf } from "../sessions/evals";
import { healthOfSessions, lastWorkIn, textOfVersions } from "../sessions/health";
import { scoresOf } from "../sessions/scans";
import type { Store } from "../store/connection";

const TREND_DAYS = 90;

export interface LoadedTrend {
  trend: Trend;
  textsOf(change: Change): TextChange[];
}

/** `commitsAround` gives the commits that changed the harness in the time of these sessions. */
export function loadTrend(
  store: Store,
  project: string,
  now: number,
  commitsAround: (sessions: Vitals[]) => Revision[] = () => [],
): LoadedTrend {
  const from = lastWorkIn(store, project, now) - TREND_DAYS * DAY_MS;
  const sessions = healthOfSessions(store, project, from)
    .map(({ vitals }) => vitals)
    .filter(({ stretches }) => stretches.length > 0);
  const sentIn = (session: string): Map<string, string> => {
    const contexts = loadContexts(store, session);
    return contexts ? clientTexts(contexts) : new Map();
  };
  const commits = commitsAround(sessions);
  const changes = [
    ...fileChanges([...commits, ...watchedEdits(sessions, commits, textOfVersions(store))]),
    ...clientChanges(sessions, sentIn),
  ];
  const runs = evalRunsOf(store, project).filter(({ at }) => at >= from);
  return {
    trend: trendOf(sessions, scoresOf(store, project, from), runs, changes),
    textsOf: ({ id }) => changes.find((change) => change.id === id)?.texts() ?? [],
  };
}
