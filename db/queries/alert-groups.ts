// The Alerts page. SQLite counts, and only the alerts that are shown are read.

import { and, count, countDistinct, desc, eq, inArray, isNotNull, max, type SQL, sql } from "drizzle-orm";
import { DETECTORS } from "../../core/analysis/alerts";
import { type AlertGroup, type AlertView, describeKind, QUIET_KINDS } from "../../core/analysis/alerts/groups";
import { sum } from "../../core/util/collections";
import { alerts, silenced } from "../schema";
import { latestAlerts, silencedNames } from "../sessions/alerts";
import { reading, type Store } from "../store/connection";

const names = sql`(select ${silenced.name} from ${silenced})`;
const viewOf = sql<AlertView | "quiet">`case
  when ${alerts.kind} in ${names} or ${alerts.id} in ${names} then 'silenced'
  when ${inArray(alerts.kind, QUIET_KINDS).inlineParams()} then 'quiet'
  when ${alerts.alert} ->> 'level' = 'note' then 'notes' else 'open' end`;
const knownName = sql<string>`${alerts.alert} ->> '$.known.name'`;

function comebacksOf(store: Store, where: SQL | undefined): AlertGroup["comebacks"] {
  const times = sql<number>`coalesce(sum(json_array_length(${alerts.alert}, '$.calls')), 0)`;
  const inWindow = sql<number>`coalesce(sum(${alerts.alert} ->> '$.known.wasInWindow'), 0)`;
  return store
    .select({ name: knownName, times, sessions: count(), inWindow })
    .from(alerts)
    .where(and(where, isNotNull(knownName)))
    .groupBy(knownName)
    .orderBy(desc(times))
    .all();
}

export interface AlertOverview {
  counts: Record<AlertView, number>;
  /** The kind with the latest alert first. */
  groups: AlertGroup[];
}

export function alertOverview(store: Store, view: AlertView, limit: number, onlyKind?: string): AlertOverview {
  return reading(store, () => {
    const tallies = store
      .select({
        kind: alerts.kind,
        view: viewOf,
        total: count(),
        sessions: countDistinct(alerts.session),
        known: count(knownName),
      })
      .from(alerts)
      .groupBy(alerts.kind, viewOf)
      .orderBy(desc(max(alerts.at)), alerts.kind)
      .all();
    const countOf = (wanted: AlertView): number => sum(tallies, (tally) => (tally.view === wanted ? tally.total : 0));
    const muted = silencedNames(store);
    const groups = tallies
      .filter((tally) => tally.view === view && (!onlyKind || tally.kind === onlyKind))
      .map(({ kind, total, sessions, known }): AlertGroup => {
        const own = and(eq(alerts.kind, kind), eq(viewOf, view));
        const comebacks = known > 0 ? comebacksOf(store, own) : [];
        const latest = latestAlerts(store, own, limit);
        return { ...describeKind(kind), isMuted: muted.has(kind), total, sessions, comebacks, latest };
      });
    // A mute outlasts its alerts, and must stay within reach.
    const idle = DETECTORS.filter(({ kind }) => muted.has(kind) && !tallies.some((tally) => tally.kind === kind));
    for (const { kind } of view === "silenced" && !onlyKind ? idle : [])
      groups.push({ ...describeKind(kind), isMuted: true, total: 0, sessions: 0, comebacks: [], latest: [] });
    const counts = { open: countOf("open"), notes: countOf("notes"), silenced: countOf("silenced") + idle.length };
    return { counts, groups };
  });
}
