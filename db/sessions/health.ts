// What each session tells of its harness. It is worked out when a scan first asks, and kept until the session changes.

import { and, asc, eq, gte, type SQL } from "drizzle-orm";
import { type Vitals, vitalsOf } from "../../core/analysis/health/trend/vitals";
import { CLAUDE_CODE } from "../../core/harnesses/claude-code/common/names";
import { type SessionUse, useOf } from "../../core/harnesses/claude-code/health/recorded/use";
import type { Subject } from "../../core/model/interfaces/check";
import { SessionContexts } from "../../core/session/context/session-contexts";
import { once, sum } from "../../core/util/collections";
import { DAY_MS } from "../../core/views/start-page/days";
import { factLoader, sessionFacts } from "../evidence/facts";
import { sessionHealth, sessions } from "../schema";
import { reading, type Store, writing } from "../store/connection";
import { loadSession, loadSummary } from ".";
import { maskerOf } from "./masked";
import { PROJECT_OF_SESSION } from "./scans";

export interface SessionHealth {
  use: SessionUse;
  vitals: Vitals;
}

function workOut(store: Store, id: string, revision: number): SessionHealth | undefined {
  const { session, facts } = reading(store, () => ({
    session: loadSession(store, id),
    facts: sessionFacts(store, id),
  }));
  if (!session) return undefined;
  const contexts = new SessionContexts(session, facts, factLoader(store));
  // Many sessions give a scan nothing to quote, and need not be searched for secrets.
  const masker = once(() => maskerOf(store, session));
  const set = {
    revision,
    health: { use: useOf(contexts, facts, (text) => masker().maskText(text)), vitals: vitalsOf(contexts, facts) },
  };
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

export function healthOfSession(store: Store, id: string): SessionHealth | undefined {
  return healthWhere(store, eq(sessions.id, id))[0];
}

/** The earliest first. `project` has slashes. */
export function healthOfSessions(store: Store, project: string, from: number): SessionHealth[] {
  const isOfClient = eq(sessions.harness, CLAUDE_CODE);
  return healthWhere(store, and(gte(sessions.endedAt, from), eq(PROJECT_OF_SESSION, project), isOfClient));
}

export function historyOf(store: Store, project: string, days: number, now: number): Subject["history"] {
  const from = now - days * DAY_MS;
  const own = healthOfSessions(store, project, from).map(({ use }) => use);
  const window = { days, from, to: now, sessions: own.length, rounds: sum(own, ({ rounds }) => rounds) };
  return own.length > 0 ? { window, sessions: own } : undefined;
}
