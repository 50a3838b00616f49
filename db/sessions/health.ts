// What each session tells of its harness. It is worked out when a scan first asks, and kept until the session changes.

import { and, asc, eq, gte, type SQL } from "drizzle-orm";
import { sessionUseOf } from "../../core/analysis/health/checks/session-use";
import { vitalsOf } from "../../core/analysis/health/trend/vitals";
import { STANDARD_DAYS } from "../../core/model/health";
import type { Subject } from "../../core/model/interfaces/check";
import type { SessionHealth } from "../../core/model/session-use";
import { SessionContexts } from "../../core/session/context/session-contexts";
import { once, sum } from "../../core/util/collections";
import { DAY_MS } from "../../core/util/days";
import { factLoader, sessionFacts } from "../evidence/facts";
import { sessionHealth, sessions } from "../schema";
import { reading, type Store, writing } from "../store/connection";
import { loadSession, loadSummary } from ".";
import { lastWork } from "./list";
import { maskerOf } from "./masked";
import { ofLocalProject } from "./projects";

function workOut(store: Store, id: string, revision: number): SessionHealth | undefined {
  const { session, facts } = reading(store, () => ({
    session: loadSession(store, id),
    facts: sessionFacts(store, id),
  }));
  if (!session) return undefined;
  const contexts = new SessionContexts(session, facts, factLoader(store));
  // Many sessions give a scan nothing to quote, and need not be searched for secrets.
  const masker = once(() => maskerOf(store, session));
  const mask = (text: string): string => masker().maskText(text);
  const health = { use: sessionUseOf(contexts, facts, mask), vitals: vitalsOf(contexts, facts) };
  const set = { revision, health };
  writing(store, () => {
    // It may have been pruned meanwhile.
    if (!loadSummary(store, id)) return;
    store
      .insert(sessionHealth)
      .values({ session: id, ...set })
      .onConflictDoUpdate({ target: sessionHealth.session, set })
      .run();
  });
  return set.health;
}

function healthWhere(store: Store, wanted: SQL | undefined): SessionHealth[] {
  const isCurrent = and(eq(sessionHealth.session, sessions.id), eq(sessionHealth.revision, sessions.revision));
  return store
    .select({ id: sessions.id, revision: sessions.revision, health: sessionHealth.health })
    .from(sessions)
    .leftJoin(sessionHealth, isCurrent)
    .where(wanted)
    .orderBy(asc(sessions.startedAt))
    .all()
    .flatMap(({ id, revision, health }) => health ?? workOut(store, id, revision) ?? []);
}

/** The earliest first. `project` has slashes. */
export function healthOfSessions(store: Store, project: string, from: number): SessionHealth[] {
  return healthWhere(store, and(gte(sessions.endedAt, from), ofLocalProject(store, project)));
}

/** When the project was last worked in. A pause does not make its history any less telling. */
export function lastWorkIn(store: Store, project: string, now: number): number {
  return lastWork(store, ofLocalProject(store, project), now);
}

/** The days that were `asked` for, up to now, or else the standard span up to the project's last session. */
export function historyOf(store: Store, project: string, now: number, asked?: number): Subject["history"] {
  const [days, to] = asked === undefined ? [STANDARD_DAYS, lastWorkIn(store, project, now)] : [asked, now];
  const from = to - days * DAY_MS;
  const own = healthOfSessions(store, project, from).map(({ use }) => use);
  const window = { days, from, to, sessions: own.length, rounds: sum(own, ({ rounds }) => rounds) };
  return own.length > 0 ? { window, sessions: own } : undefined;
}
