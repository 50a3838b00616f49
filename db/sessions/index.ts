import { setImmediate } from "node:timers/promises";
import { and, asc, desc, eq, gt, gte, inArray, isNotNull, lt, lte, not, or, type SQL, sql } from "drizzle-orm";
import type { AnySQLiteColumn, SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Ref } from "../../core/model/evidence";
import type { Round } from "../../core/model/rounds";
import type { Session, Summary } from "../../core/model/session";
import { WATCHED_MS } from "../../core/model/snapshots";
import type { SessionUpdate } from "../../core/views/session-update";
import { evidence, facts, retries, rounds, sessions } from "../schema";
import { roundJson } from "../schema/packed-round";
import { among, perStore, reading, type Store } from "../store/connection";
import { alertsOfSession } from "./alerts";
import { HAS_ROUND, IS_PENDING } from "./list";
import { teamOf } from "./team";
import { loadTurns } from "./turns";

/** Enough to show that a prefix is ambiguous, and some of what it could mean. */
const MAX_MATCHES = 6;
const ROUNDS_AT_A_TIME = 25;

function startsWith(column: SQLiteColumn, prefix: string): SQL | undefined {
  return and(gte(column, prefix), lt(column, `${prefix}\u{10ffff}`));
}

function narrow(matches: string[], prefix: string): string[] {
  return matches.includes(prefix) ? [prefix] : matches;
}

/** The latest first. A negative limit is none. */
export function listSessions(store: Store, limit = -1, where?: SQL): Summary[] {
  const rows = store.select({ summary: sessions.summary }).from(sessions).where(where);
  return rows
    .orderBy(desc(sessions.endedAt), sessions.id)
    .limit(limit)
    .all()
    .map((row) => row.summary);
}

export function sessionRevision(store: Store, id: string): number | undefined {
  return store.select({ revision: sessions.revision }).from(sessions).where(eq(sessions.id, id)).get()?.revision;
}

/** The first few, in order. */
export function idsStartingWith(
  store: Store,
  id: AnySQLiteColumn<{ data: string; notNull: true }>,
  prefix: string,
): string[] {
  const rows = store
    .selectDistinct({ id })
    .from(id.table)
    .where(startsWith(id, prefix))
    .orderBy(id)
    .limit(MAX_MATCHES)
    .all();
  return rows.map((row) => row.id);
}

/** The ids that a prefix could mean. A whole id means only itself. */
export function matchSessions(store: Store, prefix: string): string[] {
  return narrow(idsStartingWith(store, sessions.id, prefix), prefix);
}

/** The same for the ids of rounds and of their failed attempts. */
export function matchRequests(store: Store, prefix: string): string[] {
  const matches = [rounds, retries].flatMap(({ id }) => idsStartingWith(store, id, prefix));
  return narrow([...new Set(matches)], prefix);
}

type PackedUpdate = Omit<SessionUpdate, "changed"> & { changed: Buffer[] };

const queries = perStore((store) => {
  const [id, since] = [sql.placeholder("id"), sql.placeholder("since")];
  const packed = sql<Buffer | null>`case when ${rounds.revision} > ${since} then ${rounds.round} end`;
  const { summary, revision, threads } = sessions;
  return {
    summary: store.select({ summary }).from(sessions).where(eq(sessions.id, id)).prepare(),
    snapshot: store
      .select({ id: evidence.id })
      .from(facts)
      .innerJoin(evidence, eq(facts.evidence, evidence.id))
      .where(and(eq(facts.session, id), eq(evidence.channel, "snapshot")))
      .orderBy(desc(facts.evidence))
      .prepare(),
    head: store.select({ summary, revision, threads }).from(sessions).where(eq(sessions.id, id)).prepare(),
    rounds: store
      .select({ id: rounds.id, packed })
      .from(rounds)
      .where(eq(rounds.session, id))
      .orderBy(asc(rounds.position))
      .prepare(),
    oneByOne: store.$client
      .prepare<[string], Buffer>("select round from rounds where session = ? order by position")
      .pluck(),
  };
});

function packedUpdate(store: Store, id: string, since: number): PackedUpdate | undefined {
  return reading(store, () => {
    const row = queries(store).head.get({ id });
    if (!row || row.summary.pending) return undefined;
    const own = queries(store).rounds.all({ id, since });
    const team = teamOf(store, row.summary);
    return {
      revision: row.revision,
      head: {
        ...row.summary,
        turns: loadTurns(store, id),
        threads: row.threads,
        alerts: alertsOfSession(store, id),
        ...(team && { team }),
      },
      order: own.map((entry) => entry.id),
      changed: own.flatMap(({ packed }) => (packed === null ? [] : [packed])),
    };
  });
}

/** The session with only the rounds that changed after revision `since`. */
export function sessionUpdate(store: Store, id: string, since = 0): SessionUpdate | undefined {
  const update = packedUpdate(store, id, since);
  return update && { ...update, changed: update.changed.map((packed) => JSON.parse(roundJson(packed))) };
}

/** The same as JSON. It parses no round, and pauses so that a page's scripts are served while a long one is unpacked. */
export async function sessionUpdateJson(store: Store, id: string, since: number): Promise<string> {
  const update = packedUpdate(store, id, since);
  if (!update) return "null";
  const { changed, ...rest } = update;
  const texts: string[] = [];
  for (const packed of changed) if (texts.push(roundJson(packed)) % ROUNDS_AT_A_TIME === 0) await setImmediate();
  return `{"changed":[${texts.join(",")}],${JSON.stringify(rest).slice(1)}`;
}

export function loadSummary(store: Store, id: string): Summary | undefined {
  return queries(store).summary.get({ id })?.summary;
}

export function loadSession(store: Store, id: string): Session | undefined {
  const update = sessionUpdate(store, id);
  return update && { ...update.head, rounds: update.changed };
}

const NO_REFS: Ref[] = [];
const NONE = {};

/** Half of a round's memory is its figures, and the places of its texts. */
function forSearch(round: Round): Round {
  round.refs.output = round.refs.evidence = NO_REFS;
  round.window = NONE;
  round.text = "";
  if (round.usage) round.usage = undefined;
  for (const call of round.toolCalls) call.refs = NONE;
  return round;
}

/** Without its alerts, its team, its usage, and the places of all but its requests. The caller has begun a transaction. */
export function loadForSearch(store: Store, id: string): Session | undefined {
  const row = queries(store).head.get({ id });
  if (!row || row.summary.pending) return undefined;
  const all = Array.from(queries(store).oneByOne.iterate(id), (packed) => forSearch(JSON.parse(roundJson(packed))));
  return { ...row.summary, turns: loadTurns(store, id), threads: row.threads, rounds: all, alerts: [] };
}

export function loadRound(store: Store, session: string, id: string): Round | undefined {
  const wanted = and(eq(rounds.session, session), eq(rounds.id, id), HAS_ROUND);
  return store.select({ round: rounds.round }).from(rounds).where(wanted).get()?.round;
}

export function requestIdsOf(store: Store, session: string): string[] {
  const rows = store.select({ id: rounds.id }).from(rounds).where(eq(rounds.session, session));
  return rows.all().map(({ id }) => id);
}

/** The round that a request, or a failed attempt, belongs to, in the session that most surely made it. */
export function locateRequest(store: Store, id: string): { session: string; round: Round } | undefined {
  const attempt = store.select().from(retries).where(eq(retries.id, id)).get();
  return store
    .select({ session: rounds.session, round: rounds.round })
    .from(rounds)
    .where(and(eq(rounds.id, attempt?.round ?? id), HAS_ROUND))
    .orderBy(desc(rounds.claim), rounds.session)
    .get();
}

/** The rounds of these sessions that a prefix could mean, by their own ids or those of their failed attempts. */
export function requestsAmong(store: Store, ids: string[], prefix: string): { session: string; round: string }[] {
  const own = store
    .select({ id: rounds.id, round: rounds.id, session: rounds.session })
    .from(rounds)
    .where(and(startsWith(rounds.id, prefix), inArray(rounds.session, among(ids))))
    .orderBy(rounds.claim, desc(rounds.session));
  const attempts = store
    .select({ id: retries.id, round: retries.round, session: retries.session })
    .from(retries)
    .where(and(startsWith(retries.id, prefix), inArray(retries.session, among(ids))));
  // Of a round that forks share, the last row is that of the session which most surely made it.
  const byId = new Map([...attempts.all(), ...own.all()].map((row) => [row.id, row]));
  return narrow([...byId.keys()], prefix).flatMap((id) => byId.get(id) ?? []);
}

/** The sessions that changed after a revision and were active after a time. */
export function sessionsChangedSince(store: Store, revision: number, activeAfter: number): Summary[] {
  const changed = and(gt(sessions.revision, revision), gt(sessions.endedAt, activeAfter));
  return store
    .select({ summary: sessions.summary })
    .from(sessions)
    .where(and(changed, not(IS_PENDING)))
    .all()
    .map((row) => row.summary);
}

function recordedInRun(store: Store, run: string, after = 0): { name: string; session: string }[] {
  return store
    .selectDistinct({ name: facts.name, session: facts.session })
    .from(evidence)
    .innerJoin(facts, eq(facts.evidence, evidence.id))
    .where(and(eq(evidence.run, run), gt(evidence.id, after)))
    .all();
}

/** The sessions of a run's evidence after some piece, and the other names that it came under, such as a subagent's id. */
export function namesOfRun(store: Store, run: string, after: number): string[] {
  return recordedInRun(store, run, after).flatMap(({ name, session }) =>
    name === session ? [session] : [session, name],
  );
}

/** The sessions that one `reins run` recorded, the latest first. */
export function sessionsOfRun(store: Store, run: string): Summary[] {
  const ids = new Set(recordedInRun(store, run).map(({ session }) => session));
  return listSessions(store, undefined, inArray(sessions.id, [...ids]));
}

/** The `reins run` that last recorded something of a session, if one did after a time. */
export function latestRunOf(store: Store, session: string, after: number): string | undefined {
  const { run, receivedAt } = evidence;
  const pieces = store.select({ run, receivedAt }).from(facts).innerJoin(evidence, eq(facts.evidence, evidence.id));
  // The search ends at the first piece that is too old.
  const telling = and(eq(facts.session, session), or(isNotNull(run), lte(receivedAt, after)));
  const latest = pieces.where(telling).orderBy(desc(facts.evidence)).get();
  return latest?.run && latest.receivedAt > after ? latest.run : undefined;
}

/** The id of its evidence. */
export function latestSnapshot(store: Store, session: string): number | undefined {
  return queries(store).snapshot.get({ id: session })?.id;
}

/** Those with no snapshot of their own time, the earliest first. */
export function unwatchedSessions(store: Store): Summary[] {
  const { meta } = evidence;
  const firsts = store
    .select({ session: sql<string>`${meta} ->> 'session'`, at: sql<number>`min(${meta} ->> 'at')` })
    .from(evidence)
    .where(eq(evidence.channel, "snapshot"))
    .groupBy(({ session }) => session)
    .all();
  const firstOf = new Map(firsts.map(({ session, at }) => [session, at]));
  return listSessions(store, -1, not(IS_PENDING))
    .filter(({ id, endedAt }) => (firstOf.get(id) ?? Infinity) > endedAt + WATCHED_MS)
    .reverse();
}
