import { and, count, inArray } from "drizzle-orm";
import { sum } from "../../core/util/collections";
import { DAY_MS, daysIn } from "../../core/util/days";
import type { SessionQuery, StartPage } from "../../core/views/session-filter";
import { concernsOf } from "../../core/views/start-page/attention";
import { CONCERN_KINDS, type ConcernKind, type Overview } from "../../core/views/start-page/vocabulary";
import { alerts } from "../schema";
import { lastWork, matching, sessionListing } from "../sessions/list";
import { loadSpending } from "../sessions/spending";
import { among, reading, type Store } from "../store/connection";
import { findingsIn, isOpenAlert } from "./attention";
import { looseTraces } from "./traces";

const CONCERNS_PER_KIND = 30;

/** Without dates in the filter, what needs attention is of the 24 hours before the last session ended, and since. */
function loadOverview(store: Store, { earliest, latest, zone, ...rest }: SessionQuery): Overview {
  const where = matching(rest);
  const [from, to] = [earliest, latest].map((time) => new Date(Number(time || Number.NaN)).getTime() || undefined);
  const latestWork = lastWork(store, where, Date.now());
  const period = { from: from ?? (to ? 0 : latestWork - DAY_MS), to: to ?? Number.MAX_SAFE_INTEGER };
  const concerns = concernsOf(findingsIn(store, where, period));
  const ofKind = (kind: ConcernKind): typeof concerns => concerns.filter((concern) => concern.kind === kind);
  const timesOf = (kind: ConcernKind): number => sum(ofKind(kind), ({ times }) => times);
  const dayOf = daysIn(zone);
  const [first, last] = [from, to].map((time) => (time === undefined ? undefined : dayOf(time)));
  return {
    lastDay: { first: dayOf(latestWork - DAY_MS), last: dayOf(latestWork) },
    counts: {
      alert: timesOf("alert"),
      denial: timesOf("denial"),
      hook: timesOf("hook"),
      gap: timesOf("gap"),
      health: timesOf("health"),
    },
    concerns: CONCERN_KINDS.flatMap((kind) => ofKind(kind).slice(0, CONCERNS_PER_KIND)).sort((a, b) => b.at - a.at),
    spending: loadSpending(store, where, { first, last }, dayOf),
  };
}

function openAlertCounts(store: Store, ids: string[]): StartPage["openAlerts"] {
  return store
    .select({ session: alerts.session, open: count() })
    .from(alerts)
    .where(and(inArray(alerts.session, among(ids)), isOpenAlert(store)))
    .groupBy(alerts.session)
    .all();
}

export function loadStartPage(store: Store, query: SessionQuery, limit: number): StartPage {
  return reading(store, () => {
    const listing = sessionListing(store, query, limit);
    const listed = listing.latest.map(({ id }) => id);
    return {
      listing,
      openAlerts: openAlertCounts(store, listed),
      overview: loadOverview(store, query),
      hasTraces: looseTraces(store, 1).length > 0,
    };
  });
}
