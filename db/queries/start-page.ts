import { and, count, gte, inArray, lte, type SQL } from "drizzle-orm";
import { excerptOf } from "../../core/analysis/why/query";
import type { Summary } from "../../core/model/session";
import { groupBy, sum } from "../../core/util/collections";
import { DAY_MS, daysIn } from "../../core/util/days";
import { type SessionQuery, type StartPage, wordsOf } from "../../core/views/session-filter";
import { concernsOf } from "../../core/views/start-page/attention";
import { CONCERN_KINDS, type ConcernKind, type Overview } from "../../core/views/start-page/vocabulary";
import { backlogProgress } from "../derive/backlog";
import { alerts, sessions } from "../schema";
import { promptsAround } from "../search/prompts";
import { countUnread, lastWork, listedAs } from "../sessions/list";
import { loadSpending } from "../sessions/spending";
import { among, reading, type Store } from "../store/connection";
import { findingsIn, isOpenAlert } from "./attention";
import { matching } from "./session-filter";
import { sessionListing } from "./session-list";
import { looseTraces } from "./traces";

const CONCERNS_PER_KIND = 30;
/** A row has little room before the word. */
const LEAD = 24;

/** Without dates in the filter, what needs attention is of the 24 hours before the last session ended, and since. */
function loadOverview(store: Store, where: SQL | undefined, { earliest, latest, zone }: SessionQuery): Overview {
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
    unread: countUnread(store, and(where, gte(sessions.endedAt, period.from), lte(sessions.startedAt, period.to))),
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

function excerptsFor(store: Store, listed: Summary[], words: string[]): StartPage["excerpts"] {
  if (words.length === 0) return [];
  const lacking = groupBy(listed, (summary) => {
    const { searched = "" } = listedAs(summary);
    return words.find((word) => !searched.includes(word));
  });
  return [...lacking].flatMap(([word, own]) => {
    if (word === undefined) return [];
    return promptsAround(
      store,
      word,
      own.map(({ id }) => id),
    ).map(({ session, text }) => {
      const start = text.toLowerCase().indexOf(word);
      return { session, ...excerptOf(text, [start, start + word.length], LEAD) };
    });
  });
}

export function loadStartPage(store: Store, query: SessionQuery, limit: number): StartPage {
  return reading(store, () => {
    const where = matching(store, query);
    const listing = sessionListing(store, query, limit, where);
    const listed = listing.latest.map(({ id }) => id);
    return {
      listing,
      openAlerts: openAlertCounts(store, listed),
      excerpts: excerptsFor(store, listing.latest, wordsOf(query.q)),
      overview: loadOverview(store, where, query),
      hasTraces: looseTraces(store, 1).length > 0,
      backlog: backlogProgress(store)?.stage,
    };
  });
}
