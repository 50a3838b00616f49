// The prices that sessions have learned from their client's reports, which sessions with no reports borrow.

import { and, eq, isNotNull, isNull, ne, sql } from "drizzle-orm";
import type { PriceBook, UserPrices } from "../../core/model/price-book";
import type { Pricing } from "../../core/model/pricing";
import type { Assembled } from "../../core/session/assemble";
import { learnedPrices, stale } from "../schema";
import { perStore, type Store } from "../store/connection";

/** An exact price before a fitted one, and then the earliest, which new sessions leave as it is. */
function bestPrice(store: Store, model: string, except = ""): Pricing | undefined {
  const { pricing, session, at } = learnedPrices;
  const best = store
    .select({ pricing })
    .from(learnedPrices)
    .where(and(eq(learnedPrices.model, model), isNotNull(pricing), ne(session, except)))
    .orderBy(sql`${pricing} ->> 'estimated'`, at, session)
    .get();
  return best?.pricing ?? undefined;
}

export function priceBook(store: Store, session: string, user: UserPrices): PriceBook {
  return { user, learned: (model) => bestPrice(store, model, session) };
}

/** The sessions that borrow a price are assembled again when it changes. The caller holds the write lock. */
export function saveLearnedPrices(store: Store, { session: { id, startedAt }, learned }: Assembled): void {
  const { model: ofModel, pricing, session } = learnedPrices;
  const before = new Map([...learned.keys()].map((model) => [model, JSON.stringify(bestPrice(store, model))]));
  store.delete(learnedPrices).where(eq(session, id)).run();
  for (const [model, own] of learned) {
    store.insert(learnedPrices).values({ session: id, model, at: startedAt, pricing: own }).run();
    if (JSON.stringify(bestPrice(store, model)) === before.get(model)) continue;
    const borrowers = store.select({ session }).from(learnedPrices);
    for (const row of borrowers.where(and(eq(ofModel, model), isNull(pricing), ne(session, id))).all())
      store
        .insert(stale)
        .values({ ...row, evidence: 0 })
        .onConflictDoNothing()
        .run();
  }
}

const staleQuery = perStore((store) =>
  store
    .selectDistinct({ session: stale.session })
    .from(stale)
    .innerJoin(learnedPrices, eq(learnedPrices.session, stale.session))
    .where(and(eq(stale.evidence, 0), isNull(learnedPrices.pricing)))
    .prepare(),
);

export function staleBorrowers(store: Store): string[] {
  return staleQuery(store)
    .all()
    .map(({ session }) => session);
}
