import { desc, eq, gt, inArray, type SQL, sql } from "drizzle-orm";
import type { Alert, ListedAlert } from "../../core/model/alerts";
import { alerts, sessions, silenced } from "../schema";
import { perStore, type Store, writing } from "../store/connection";
import { raiseRevision } from "../store/counters";
import { REPOSITORY, WORKING_FOLDER } from "./projects";

/** What a list shows of the session that a row is from. */
export const SESSION_LABEL = {
  id: sessions.id,
  title: sql<string>`${sessions.summary} ->> 'title'`,
  project: WORKING_FOLDER,
  repository: REPOSITORY,
};

const queries = perStore((store) => ({
  silenced: store.select({ name: silenced.name }).from(silenced).prepare(),
  ofSession: store
    .select({ alert: alerts.alert })
    .from(alerts)
    .where(eq(alerts.session, sql.placeholder("session")))
    .orderBy(alerts.at, alerts.id)
    .prepare(),
}));

export function silencedNames(store: Store): Set<string> {
  return new Set(
    queries(store)
      .silenced.all()
      .map(({ name }) => name),
  );
}

function withSilence(alert: Alert, names: Set<string>): Alert {
  if (names.has(alert.kind)) return { ...alert, silenced: "muted" };
  return names.has(alert.id) ? { ...alert, silenced: "dismissed" } : alert;
}

export function alertsOfSession(store: Store, session: string): Alert[] {
  const names = silencedNames(store);
  return queries(store)
    .ofSession.all({ session })
    .map(({ alert }) => withSilence(alert, names));
}

/** The latest first. A negative limit is none. */
export function latestAlerts(store: Store, where: SQL | undefined, limit = -1): ListedAlert[] {
  const names = silencedNames(store);
  return store
    .select({ alert: alerts.alert, session: SESSION_LABEL })
    .from(alerts)
    .innerJoin(sessions, eq(sessions.id, alerts.session))
    .where(where)
    .orderBy(desc(alerts.at), alerts.id)
    .limit(limit)
    .all()
    .map((row) => ({ ...withSilence(row.alert, names), session: row.session }));
}

/** Of all sessions, or of those that were active after a time. The latest first. */
export function listAlerts(store: Store, activeAfter = -1): ListedAlert[] {
  return latestAlerts(store, gt(sessions.endedAt, activeAfter));
}

const isLoop = ({ family, level }: Alert): boolean => family === "loop" && level === "alert";

/** The names under which this loop was dismissed. */
function dismissalsOf(store: Store, session: string, { rounds }: Alert): string[] {
  const own = new Set(rounds);
  const rows = store.select().from(silenced).where(eq(silenced.session, session)).all();
  return rows.flatMap((row) => (row.rounds?.some((round) => own.has(round)) ? row.name : []));
}

/** A loop that was dismissed stays so when it is raised at another round. The caller holds the write lock. */
export function keepDismissed(store: Store, session: string, raised: Alert[]): void {
  for (const alert of raised.filter(isLoop))
    if (dismissalsOf(store, session, alert).length > 0)
      store.insert(silenced).values({ name: alert.id, session, rounds: alert.rounds }).onConflictDoNothing().run();
}

/** `name` is an alert's id, to dismiss it, or a kind, to mute it. */
export function setSilenced(store: Store, name: string, isSilenced: boolean): void {
  writing(store, () => {
    const row = store.select().from(alerts).where(eq(alerts.id, name)).get();
    const loop = row && isLoop(row.alert) ? row : undefined;
    if (isSilenced)
      store
        .insert(silenced)
        .values({ name, session: loop?.session, rounds: loop?.alert.rounds })
        .onConflictDoNothing()
        .run();
    else {
      const names = [name, ...(loop ? dismissalsOf(store, loop.session, loop.alert) : [])];
      store.delete(silenced).where(inArray(silenced.name, names)).run();
    }
    const revision = raiseRevision(store);
    const affected = sql`${sessions.id} in (select ${alerts.session} from ${alerts} where ${name} in (${alerts.id}, ${alerts.kind}))`;
    store.update(sessions).set({ revision }).where(affected).run();
  });
}
