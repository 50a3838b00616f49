import { and, count, countDistinct, desc, eq, sql } from "drizzle-orm";
import type { Round, Turn } from "../../core/model/vocabulary";
import { type PastRuling, type Ruling, rulingsOf } from "../../core/session/deciders/rulings";
import { rulings, sessions } from "../schema";
import { perStore, type Store } from "../store/connection";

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

export interface TrackRecord {
  /** How often it had each effect. */
  effects: { effect: string; times: number }[];
  sessions: number;
  /** The latest first. */
  latest: PastRuling[];
}

/** With `path`, only what it did as a rule of that file. */
export function trackRecord(store: Store, { name, path }: Pick<Ruling, "name" | "path">, limit: number): TrackRecord {
  const wanted = and(eq(rulings.name, name), path === undefined ? undefined : eq(rulings.path, path));
  const rows = store
    .select({ row: rulings, summary: sessions.summary })
    .from(rulings)
    .innerJoin(sessions, eq(sessions.id, rulings.session));
  return {
    effects: store
      .select({ effect: rulings.effect, times: count() })
      .from(rulings)
      .where(wanted)
      .groupBy(rulings.effect)
      .orderBy(desc(count()))
      .all(),
    sessions:
      store
        .select({ total: countDistinct(rulings.session) })
        .from(rulings)
        .where(wanted)
        .get()?.total ?? 0,
    latest: rows
      .where(wanted)
      .orderBy(desc(rulings.at))
      .limit(limit)
      .all()
      .map(({ row: { ruling, session, step, isTurn, at }, summary: { title, project } }) => ({
        ...ruling,
        session,
        title,
        project,
        at,
        step: isTurn ? { turn: step } : { round: step },
      })),
  };
}
