import { and, eq, inArray, sql } from "drizzle-orm";
import { harnessNamed } from "../../core/harnesses";
import type { Fact, LoadFact } from "../../core/model/facts";
import type { Round } from "../../core/model/rounds";
import type { Summary, Turn } from "../../core/model/session";
import { momentsOf, snapshotsOf } from "../../core/model/snapshots";
import { placed, rulingsOf } from "../../core/session/deciders/rulings";
import { rulings } from "../schema";
import { among, perStore, type Store } from "../store/connection";

const forget = perStore((store) =>
  store
    .delete(rulings)
    .where(and(eq(rulings.session, sql.placeholder("session")), eq(rulings.step, sql.placeholder("step"))))
    .prepare(),
);

const keep = perStore((store) => {
  const given = sql.placeholder;
  const place = { session: given("session"), step: given("step"), isTurn: given("isTurn"), at: given("at") };
  return store
    .insert(rulings)
    .values({ ...place, name: given("name"), path: given("path"), effect: given("effect"), ruling: given("ruling") })
    .prepare();
});

const ROWID = sql<number>`rowid`;

const amend = perStore((store) =>
  store
    .update(rulings)
    .set({ path: sql`${sql.placeholder("path")}`, ruling: sql`${sql.placeholder("ruling")}` })
    .where(eq(ROWID, sql.placeholder("rowid")))
    .prepare(),
);

export function forgetRulings(store: Store, session: string, step: string): void {
  forget(store).run({ session, step });
}

export function saveRulings(store: Store, session: string, step: Round | Turn): void {
  forgetRulings(store, session, step.id);
  for (const ruling of rulingsOf(step)) {
    const { name, path, effect } = ruling;
    keep(store).run({
      session,
      step: step.id,
      isTurn: "prompt" in step,
      at: step.startedAt,
      name,
      path,
      effect,
      ruling,
    });
  }
}

/** The settings may come on record long after a round was saved. Without `steps`, this looks at all its rulings. */
export function placeRulings(
  store: Store,
  { id, project, harness }: Summary,
  facts: Fact[],
  load: LoadFact,
  steps?: string[],
): void {
  const rows = store
    .select({ rowid: ROWID, at: rulings.at, ruling: rulings.ruling })
    .from(rulings)
    .where(and(eq(rulings.session, id), steps && inArray(rulings.step, among(steps))))
    .all();
  if (rows.length === 0) return;
  const momentAt = momentsOf(snapshotsOf(facts, load), project);
  for (const { rowid, at, ruling: before } of rows) {
    const ruling = placed(before, momentAt(at), harnessNamed(harness).provenance);
    if (ruling.path !== before.path || ruling.line !== before.line || ruling.isShared !== before.isShared)
      amend(store).run({ rowid, path: ruling.path, ruling: JSON.stringify(ruling) });
  }
}
