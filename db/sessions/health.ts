// What each session tells of its harness. It is worked out after deriving, or when a scan first asks, and kept
// until the session changes.

import { and, asc, count, desc, eq, gt, gte, isNotNull, isNull, lt, min, not, type SQL, sql } from "drizzle-orm";
import { sessionUseOf } from "../../core/analysis/health/checks/session-use";
import { vitalsOf } from "../../core/analysis/health/trend/vitals";
import type { Revision } from "../../core/analysis/health/trend/vocabulary";
import { harnessRecord } from "../../core/analysis/health/trend/watched-edits";
import { sessionEventsOf } from "../../core/analysis/rules/session-events";
import { loadAs } from "../../core/model/facts";
import { type Finding, STANDARD_DAYS, type Window } from "../../core/model/health";
import type { Subject } from "../../core/model/interfaces/check";
import type { FileVersion, SessionHealth, Vitals } from "../../core/model/session-use";
import { attempt } from "../../core/util/attempt";
import { once, sum } from "../../core/util/collections";
import { DAY_MS } from "../../core/util/days";
import { factLoader } from "../evidence/facts";
import { sessionHealth, sessions } from "../schema";
import { perStore, type Store, writing } from "../store/connection";
import { loadSummary } from ".";
import { loadContexts } from "./contexts";
import { copiedRounds } from "./copies";
import { countUnread, lastWork } from "./list";
import { keptMaskerOf, maskerOf } from "./masked";
import { ofLocalProject, PROJECT_OF_SESSION } from "./projects";

const IS_CURRENT = and(eq(sessionHealth.session, sessions.id), eq(sessionHealth.revision, sessions.revision));
const SETTLED_MS = 5 * 60_000;

const keepRow = perStore((store) => {
  const given = sql.placeholder;
  const set = { revision: sql`excluded.revision`, health: sql`excluded.health`, events: sql`excluded.events` };
  return store
    .insert(sessionHealth)
    .values({ session: given("id"), revision: given("revision"), health: given("health"), events: given("events") })
    .onConflictDoUpdate({ target: sessionHealth.session, set: { ...set, secrets: null } })
    .prepare();
});

function workOut(store: Store, id: string, revision: number): SessionHealth | undefined {
  const contexts = loadContexts(store, id);
  if (!contexts) return undefined;
  const { session, known: facts } = contexts;
  // Many sessions give a scan nothing to quote, and need not be searched for secrets.
  const masker = once(() => maskerOf(store, session));
  const mask = (text: string): string => masker().maskText(text);
  const copied = session.counts.copied ? copiedRounds(store, session) : new Set<string>();
  const events = sessionEventsOf(contexts, facts, copied);
  const health = { use: sessionUseOf(contexts, facts, mask, copied, events), vitals: vitalsOf(contexts, facts) };
  writing(store, () => {
    // It may have been pruned meanwhile.
    if (loadSummary(store, id)) keepRow(store).run({ id, revision, health, events });
  });
  return health;
}

/** A fork starts when its origin does, and the order in which they were derived must not decide between them. */
function healthWhere(store: Store, wanted: SQL | undefined): SessionHealth[] {
  return store
    .select({ id: sessions.id, revision: sessions.revision, health: sessionHealth.health })
    .from(sessions)
    .leftJoin(sessionHealth, IS_CURRENT)
    .where(wanted)
    .orderBy(asc(sessions.startedAt), sessions.endedAt, sessions.id)
    .all()
    .flatMap(({ id, revision, health }) => health ?? workOut(store, id, revision) ?? []);
}

/** The earliest first. `project` has slashes. */
export function healthOfSessions(store: Store, project: string, from: number): SessionHealth[] {
  return healthWhere(store, and(gte(sessions.endedAt, from), ofLocalProject(store, project)));
}

export function readyHealth(store: Store, project: string): SessionHealth[] {
  return healthWhere(store, and(isNotNull(sessionHealth.session), ofLocalProject(store, project)));
}

export function healthOfSession(store: Store, id: string): SessionHealth[] {
  return healthWhere(store, eq(sessions.id, id));
}

/** When the prompts were sent that found fault with the work. A replay goes on without them if the disk is full. */
export function sessionCorrections(store: Store, id: string): number[] {
  const remarks = attempt(() => healthOfSession(store, id))?.flatMap(({ use }) => use.remarks.list) ?? [];
  return remarks.filter(({ objects }) => objects).map(({ at }) => at);
}

/** The latest first. */
function* workOutMissing(store: Store, wanted: SQL | undefined): Generator<{ done: number; total: number }> {
  const waiting = store
    .select({ id: sessions.id, revision: sessions.revision })
    .from(sessions)
    .leftJoin(sessionHealth, IS_CURRENT)
    .where(and(isNull(sessionHealth.session), wanted))
    .orderBy(desc(sessions.endedAt))
    .all();
  for (const [index, { id, revision }] of waiting.entries()) {
    workOut(store, id, revision);
    yield { done: index + 1, total: waiting.length };
  }
}

export function textOfVersions(store: Store): (version: FileVersion) => string {
  const load = factLoader(store);
  return ({ source }) => (source && loadAs(load, "snapshot", source.ref)?.content?.[source.index]?.text) ?? "";
}

/** Its row is of fewer rounds, but of more than four fifths of them. */
const HAS_GROWN_A_LITTLE = sql`exists (
  select 1 from session_health as kept where kept.session = ${sessions.id}
  and kept.health ->> '$.use.rounds' between ${sessions.roundCount} * 0.8 and ${sessions.roundCount} - 1)`;

/**
 * Works ahead, so that a scan is a query. A session that still goes on would soon be outdated. One that has grown a
 * little is left until its row is needed, so that working ahead costs a fixed amount for each new round.
 */
export function healthSteps(store: Store, only?: string): ReturnType<typeof workOutMissing> {
  const isSettled = lt(sessions.endedAt, Date.now() - SETTLED_MS);
  const isWanted = only === undefined ? undefined : eq(sessions.id, only);
  return workOutMissing(store, and(isWanted, isNotNull(PROJECT_OF_SESSION), isSettled, not(HAS_GROWN_A_LITTLE)));
}

/** What a standard scan of the project would have to work out first, for a caller that has other things to do meanwhile. */
export function stepsBeforeScan(store: Store, project: string): ReturnType<typeof workOutMissing> {
  const from = lastWorkIn(store, project, Date.now()) - STANDARD_DAYS * DAY_MS;
  return workOutMissing(store, and(gte(sessions.endedAt, from), ofLocalProject(store, project)));
}

/** How many sessions of a standard scan are listed, and yet to be derived. */
export function unreadBeforeScan(store: Store, project: string): number {
  const from = lastWorkIn(store, project, Date.now()) - STANDARD_DAYS * DAY_MS;
  return countUnread(store, and(gte(sessions.endedAt, from), ofLocalProject(store, project)));
}

/** When the project was last worked in. A pause does not make its history any less telling. */
export function lastWorkIn(store: Store, project: string, now: number): number {
  return lastWork(store, ofLocalProject(store, project), now);
}

function earlierThan(store: Store, project: string, from: number, now: number): Window["earlier"] {
  const found = store
    .select({ all: count(), first: min(sessions.endedAt) })
    .from(sessions)
    .where(and(lt(sessions.endedAt, from), gt(sessions.roundCount, 0), ofLocalProject(store, project)))
    .get();
  return found?.first ? { sessions: found.all, days: Math.floor((now - found.first) / DAY_MS) + 1 } : undefined;
}

/** The days that were `asked` for, up to now, or else the standard span up to the project's last session. */
export function historyOf(
  store: Store,
  project: string,
  now: number,
  asked?: number,
  commitsAround: (sessions: Vitals[]) => Revision[] = () => [],
): Subject["history"] {
  const [days, to] = asked === undefined ? [STANDARD_DAYS, lastWorkIn(store, project, now)] : [asked, now];
  const from = to - days * DAY_MS;
  const health = healthOfSessions(store, project, from);
  const own = health.map(({ use }) => use);
  const vitals = health.map((one) => one.vitals);
  const textOf = textOfVersions(store);
  const harness = once(() => harnessRecord(vitals, commitsAround(vitals), textOf));
  const window = {
    days,
    from,
    to,
    sessions: own.length,
    rounds: sum(own, ({ rounds }) => rounds),
    earlier: earlierThan(store, project, from, now),
  };
  const masked = (finding: Finding): Finding =>
    [...new Set(finding.examples?.map(({ session }) => session))].reduce(
      (own, session) => keptMaskerOf(store, session, finding).maskData(own),
      finding,
    );
  return own.length > 0 ? { window, sessions: own, masked, harness } : undefined;
}
