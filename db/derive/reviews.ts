// Alerts, gaps and drift are found in a whole session, which a new round of a long one does not wait for. That review
// is done at once where the latest rounds look wrong, and otherwise so seldom that it adds little to each round.
// After a pause, a spot check of all that was done since the last one tells whether an alert is waiting for it.

import { and, eq, gt, lte, sql } from "drizzle-orm";
import { mayBeRetracted } from "../../core/analysis/alerts";
import type { Alert } from "../../core/model/alerts";
import type { Drift } from "../../core/model/drift";
import type { Session } from "../../core/model/session";
import { stale, unreviewed } from "../schema";
import { alertsOfSession } from "../sessions/alerts";
import { perStore, type Store, writing } from "../store/connection";
import type { Changed } from "./save-rounds";

/** A session is reviewed when it has grown by this share, or has been silent this long for each of its rounds. */
export const GROWTH = 1 / 4;
const SILENCE_PER_ROUND_MS = 200;
const PAUSE_MS = 60_000;
/** How long the count of a loop that goes on may lag behind. */
const LOOP_MS = 10_000;

const statements = perStore((store) => {
  const given = sql.placeholder;
  const ofSession = eq(unreviewed.session, given("session"));
  return {
    of: store.select().from(unreviewed).where(ofSession).prepare(),
    due: store
      .select({ session: unreviewed.session })
      .from(unreviewed)
      .where(lte(unreviewed.dueAt, given("at")))
      .prepare(),
    toCheck: store
      .select()
      .from(unreviewed)
      .where(and(lte(unreviewed.checkAt, given("at")), gt(unreviewed.dueAt, given("at"))))
      .prepare(),
    put: store.$client.prepare<[typeof unreviewed.$inferSelect]>(
      `insert or replace into unreviewed (session, rounds, due_at, check_from, check_at)
      values (@session, @rounds, @dueAt, @checkFrom, @checkAt)`,
    ),
    drop: store.delete(unreviewed).where(ofSession).prepare(),
  };
});

const goesOn = ({ family, level, ended }: Alert): boolean => family === "loop" && level === "alert" && !ended;

/** A loop is raised at another round where its start is out of sight. */
function isOnRecord(suspect: Alert, raised: Alert[]): boolean {
  return raised.some(
    (alert) =>
      (alert.id === suspect.id && alert.level === "alert") ||
      (suspect.family === "loop" && goesOn(alert) && suspect.rounds.some((id) => alert.rounds.includes(id))),
  );
}

function hasNewAlert(suspects: Alert[], changed: Set<string>, raised: Alert[]): boolean {
  return suspects.some(
    (suspect) => [suspect.round, ...suspect.rounds].some((id) => changed.has(id)) && !isOnRecord(suspect, raised),
  );
}

function hasNewSign(found: Drift | undefined, known: Drift | undefined): boolean {
  const isKnown = ({ kind, name }: Drift["signs"][number]): boolean =>
    known?.signs.some((sign) => sign.kind === kind && sign.name === name) ?? false;
  return found?.signs.some((sign) => !isKnown(sign)) ?? false;
}

export interface Growth {
  /** The latest rounds, with the alerts and the drift that they show by themselves. */
  latest: Session;
  changed: Changed[];
  /** The session as it was stored, and its rounds before and after. */
  drift?: Drift;
  before: number;
  after: number;
}

/** The caller holds the write lock. */
export function planReview(store: Store, { latest, changed, drift, before, after }: Growth): void {
  const [session, now] = [latest.id, Date.now()];
  const { rounds = before, dueAt: planned = Infinity, checkFrom } = statements(store).of.get({ session }) ?? {};
  const raised = latest.alerts.length > 0 ? alertsOfSession(store, session) : [];
  const isUrgent =
    after > rounds * (1 + GROWTH) ||
    hasNewSign(latest.drift, drift) ||
    hasNewAlert(latest.alerts, new Set(changed.map(({ id }) => id)), raised);
  const atRest = now + Math.max(PAUSE_MS, after * SILENCE_PER_ROUND_MS);
  statements(store).put.run({
    session,
    rounds,
    dueAt: isUrgent || planned === 0 ? 0 : raised.some(goesOn) ? Math.min(planned, now + LOOP_MS) : atRest,
    checkFrom: changed.reduce((first, { position }) => Math.min(first, position), checkFrom ?? after - 1),
    checkAt: now + PAUSE_MS,
  });
}

/** What some of a session's rounds show by themselves. */
export interface Spotted {
  rounds: Set<string>;
  /** Those from the position that was asked for. */
  changed: Set<string>;
  suspects: Alert[];
  /** The rounds of which only a review can tell whether they raise an alert. */
  doubtful: string[];
}

function needsReview({ rounds, changed, suspects, doubtful }: Spotted, raised: Alert[]): boolean {
  const mayHaveEnded = (alert: Alert): boolean => goesOn(alert) && alert.rounds.some((id) => rounds.has(id));
  return raised.some(mayHaveEnded) || doubtful.some((id) => changed.has(id)) || hasNewAlert(suspects, changed, raised);
}

/** Makes the review due for each session that has paused with something to find. `spot` gives nothing if it cannot tell. */
export function spotCheck(
  store: Store,
  at: number,
  spot: (session: string, from: number) => Spotted | undefined,
): void {
  for (const row of statements(store).toCheck.all({ at })) {
    const { session, checkFrom } = row;
    const raised = alertsOfSession(store, session);
    const found = raised.some(mayBeRetracted) ? undefined : spot(session, checkFrom ?? 0);
    const isUrgent = !found || needsReview(found, raised);
    writing(store, () => {
      if (statements(store).of.get({ session })?.checkAt !== row.checkAt) return;
      statements(store).put.run({ ...row, dueAt: isUrgent ? 0 : row.dueAt, checkFrom: null, checkAt: null });
    });
  }
}

export function isUnreviewed(store: Store, session: string): boolean {
  return statements(store).of.get({ session }) !== undefined;
}

/** The caller holds the write lock. */
export function noteReviewed(store: Store, session: string): void {
  statements(store).drop.run({ session });
}

/** Marks the sessions whose review is due by that time as stale. Returns whether there are any. */
export function markDueReviews(store: Store, at: number): boolean {
  const due = statements(store).due.all({ at });
  if (due.length > 0)
    writing(store, () => {
      for (const { session } of due) store.insert(stale).values({ session, evidence: 0 }).onConflictDoNothing().run();
    });
  return due.length > 0;
}
