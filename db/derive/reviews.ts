// Alerts, gaps and drift are found in a whole session, which a new round of a long one does not wait for. That review
// is done at once where the latest rounds look wrong, and otherwise so seldom that it adds little to each round.

import { eq, lte, sql } from "drizzle-orm";
import type { Alert } from "../../core/model/alerts";
import type { Drift } from "../../core/model/drift";
import type { Session } from "../../core/model/session";
import { stale, unreviewed } from "../schema";
import { alertsOfSession } from "../sessions/alerts";
import { perStore, type Store, writing } from "../store/connection";

/** A session is reviewed when it has been silent this long, or has grown by this share. */
const SILENCE_MS = 60_000;
export const GROWTH = 1 / 4;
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
    put: store
      .insert(unreviewed)
      .values({ session: given("session"), rounds: given("rounds"), dueAt: given("dueAt") })
      .onConflictDoUpdate({ target: unreviewed.session, set: { dueAt: sql`excluded.due_at` } })
      .prepare(),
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

function hasNewSign(found: Drift | undefined, known: Drift | undefined): boolean {
  const isKnown = ({ kind, name }: Drift["signs"][number]): boolean =>
    known?.signs.some((sign) => sign.kind === kind && sign.name === name) ?? false;
  return found?.signs.some((sign) => !isKnown(sign)) ?? false;
}

export interface Growth {
  /** The latest rounds, with the alerts and the drift that they show by themselves. */
  latest: Session;
  changed: string[];
  /** The session as it was stored, and its rounds before and after. */
  drift?: Drift;
  before: number;
  after: number;
}

/** The caller holds the write lock. */
export function planReview(store: Store, { latest, changed, drift, before, after }: Growth): void {
  const [session, now] = [latest.id, Date.now()];
  const { rounds = before, dueAt: planned = Infinity } = statements(store).of.get({ session }) ?? {};
  const suspects = latest.alerts.filter((alert) => [alert.round, ...alert.rounds].some((id) => changed.includes(id)));
  const raised = latest.alerts.length > 0 ? alertsOfSession(store, session) : [];
  const isUrgent =
    after > rounds * (1 + GROWTH) ||
    hasNewSign(latest.drift, drift) ||
    suspects.some((suspect) => !isOnRecord(suspect, raised));
  const dueAt = isUrgent ? 0 : raised.some(goesOn) ? Math.min(planned, now + LOOP_MS) : now + SILENCE_MS;
  statements(store).put.run({ session, rounds, dueAt });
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
