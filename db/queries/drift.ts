import { and, count, desc, inArray, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import { HARNESSES } from "../../core/harnesses";
import type { Drift } from "../../core/model/drift";
import { clientVersions, type DriftReport } from "../../core/views/drift";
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
  const others = (...where: SQL[]): number =>
    store
      .select({ total: count() })
      .from(sessions)
      .where(and(isNull(drift), ...where))
      .get()?.total ?? 0;
  const tested = HARNESSES.flatMap(({ name, testedVersion }) => (testedVersion ? name : []));
  const quiet = others(inArray(sessions.harness, tested), sql`${sessions.summary} -> 'channels' like '%"transcript"%'`);
  return { versions: clientVersions(drifting), quiet, unchecked: others() - quiet };
}
