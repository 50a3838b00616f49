import { count, desc, isNotNull, sql } from "drizzle-orm";
import type { Drift } from "../../core/model/vocabulary";
import { type DriftReport, driftReport } from "../../core/views/drift";
import { sessions } from "../schema";
import type { Store } from "../store/connection";

export function clientDrift(store: Store): DriftReport {
  const drift = sql`${sessions.summary} -> 'drift'`;
  const drifting = store
    .select({ id: sessions.id, drift: drift.mapWith((json): Drift => JSON.parse(json)) })
    .from(sessions)
    .where(isNotNull(drift))
    .orderBy(desc(sessions.endedAt), sessions.id)
    .all();
  return driftReport(drifting, store.select({ total: count() }).from(sessions).get()?.total ?? 0);
}
