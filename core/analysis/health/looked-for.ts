// The files can leave it open whether a missing path matters. It does if the agent went looking for it.

import type { Finding } from "../../model/health";
import { countSessions, type History } from "../../model/interfaces/check";
import { groupBy } from "../../util/collections";
import { plural } from "../../util/format";

/** Says so where sessions failed on a finding's missing path, and drops the doubtful findings on which none did. */
export function weighedBySessions(findings: Finding[], history: History | undefined): Finding[] {
  const sessions = history?.sessions ?? [];
  const failures = sessions.flatMap((use) =>
    use.failures.flatMap((failure) => (failure.kind === "path" && !failure.isProbe ? { use, failure } : [])),
  );
  const byPath = groupBy(failures, ({ failure }) => failure.did);
  return findings.flatMap(({ missing, ...finding }): Finding[] => {
    const misses = (missing && byPath.get(missing.path)) || [];
    const last = misses.at(-1);
    if (!last) return missing?.isDoubtful ? [] : [finding];
    return [
      {
        ...finding,
        severity: finding.severity === "info" ? "warning" : finding.severity,
        message: `${finding.message} The agent looked for it in ${plural(countSessions(misses), "session")}.`,
        seenIn: { session: last.use.session, round: last.failure.times[0]?.round },
      },
    ];
  });
}
