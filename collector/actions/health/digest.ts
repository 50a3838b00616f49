import { homedir } from "node:os";
import { type Digest, findingsSince, periodsOf, type Since } from "../../../core/analysis/health/digest";
import { scoreOf } from "../../../core/analysis/health/report";
import { wasteIn } from "../../../core/analysis/health/waste";
import { STANDARD_DAYS } from "../../../core/model/health";
import type { History } from "../../../core/model/interfaces/check";
import { SharingMasker } from "../../../core/sharing/masking/sharing-masker";
import { sum } from "../../../core/util/collections";
import { formatDay, localDay } from "../../../core/util/days";
import { withSlashes } from "../../../core/util/recorded-paths";
import { idsInReport } from "../../../core/util/secrets/masker";
import { baseName } from "../../../core/util/text";
import { costliestSessions, lastCommitSubject, workIn } from "../../../db/queries/work";
import { loadSession } from "../../../db/sessions";
import { lastWorkIn } from "../../../db/sessions/health";
import { maskerOf } from "../../../db/sessions/masked";
import type { Store } from "../../../db/store/connection";
import { checkFiles } from "./check-files";
import { projectHistory, withProjectIgnores, withSessions } from "./scan-project";
import { projectTrend } from "./trend";

const COSTLIEST = 3;

/** As it would have been seen at that time. */
function historyBefore(history: History, at: number): History | undefined {
  const sessions = history.sessions.filter(({ endedAt }) => endedAt < at);
  const window = {
    ...history.window,
    to: at,
    sessions: sessions.length,
    rounds: sum(sessions, ({ rounds }) => rounds),
  };
  return sessions.length > 0 ? { ...history, window, sessions } : undefined;
}

/** It is meant for others, so it is masked as an exported file is. No scan is kept. */
export function projectDigest(store: Store, folder: string, since: Since): Digest {
  const [project, now] = [withSlashes(folder), Date.now()];
  const lastWork = lastWorkIn(store, project, now);
  const periods = periodsOf(since, lastWork);
  // Findings look back far enough to tell what is new in a long period too.
  const history = projectHistory(store, project, lastWork, Math.max(STANDARD_DAYS, 2 * (periods?.days ?? 0)));
  if (!history) throw new Error(`No session of ${folder} is on record. reins import reads past ones.`);
  if (!periods)
    throw new Error(`The project's last session was before that, on ${formatDay(localDay(lastWork), true)}.`);
  const { days, period, before } = periods;

  const checked = checkFiles(folder);
  const scan = withProjectIgnores(withSessions(checked, history, now));
  const earlier = withSessions(checked, historyBefore(history, period.from), now);
  const costliest = costliestSessions(store, project, period, COSTLIEST).flatMap(({ id, cost, estimated }) => {
    const session = loadSession(store, id);
    if (!session) return [];
    return maskerOf(store, session).maskData({
      session: id,
      title: session.title,
      committed: lastCommitSubject(store, id),
      cost,
      estimated,
    });
  });
  const digest: Digest = {
    project: baseName(project),
    at: now,
    days,
    work: workIn(store, project, period),
    before: workIn(store, project, before),
    recordedSince: workIn(store, project, { from: 0, to: lastWork }).firstAt ?? lastWork,
    costliest,
    window: history.window,
    findings: findingsSince(scan, earlier, new Set(checked.findings.map(({ id }) => id))),
    waste: wasteIn(scan),
    changes: projectTrend(store, project, now).trend.changes.filter(({ at }) => at >= period.from),
    score: scoreOf(scan.findings).value,
    unchecked: scan.unchecked ?? [],
    gaps: scan.gaps,
  };
  const masker = new SharingMasker(idsInReport(digest));
  masker.homes.add(homedir());
  return masker.maskData(digest);
}
