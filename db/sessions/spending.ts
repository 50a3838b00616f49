// What each session used in each quarter of an hour, from which the start page's chart is drawn.

import { and, between, eq, max, min, type SQL, sql } from "drizzle-orm";
import { addDays, type DayOf } from "../../core/util/days";
import {
  bySlot,
  type Days,
  daysToChart,
  SLOT_MS,
  type Spending,
  spendingOf,
} from "../../core/views/start-page/spending";
import { sessions, spending } from "../schema";
import { perStore, type Store } from "../store/connection";
import { total } from "./list";

const AMOUNTS = ["requests", "tokens", "cost", "unpriced", "undercounted", "estimated"] as const;

type Counted = Parameters<typeof bySlot>[0];

const statements = perStore((store) => {
  const given = sql.placeholder;
  const amounts = { requests: given("requests"), tokens: given("tokens"), cost: given("cost") };
  return {
    forget: store
      .delete(spending)
      .where(eq(spending.session, given("session")))
      .prepare(),
    add: store
      .insert(spending)
      .values({
        session: given("session"),
        slot: given("slot"),
        ...amounts,
        unpriced: given("unpriced"),
        undercounted: given("undercounted"),
        estimated: given("estimated"),
      })
      .onConflictDoUpdate({
        target: [spending.session, spending.slot],
        set: Object.fromEntries(AMOUNTS.map((name) => [name, sql.raw(`${name} + excluded.${name}`)])),
      })
      .prepare(),
    forgetEmpty: store
      .delete(spending)
      .where(and(eq(spending.session, given("session")), eq(spending.slot, given("slot")), eq(spending.requests, 0)))
      .prepare(),
  };
});

/** `counted` are the requests that count in this session and in no other. */
export function saveSpending(store: Store, session: string, counted: Counted): void {
  statements(store).forget.run({ session });
  replaceSpending(store, session, [], counted);
}

export function replaceSpending(store: Store, session: string, before: Counted, after: Counted): void {
  const { add, forgetEmpty } = statements(store);
  for (const [slot, amounts] of bySlot(after)) add.run({ session, slot, ...amounts });
  for (const [slot, amounts] of bySlot(before)) {
    add.run({ session, slot, ...Object.fromEntries(AMOUNTS.map((name) => [name, -amounts[name]])) });
    forgetEmpty.run({ session, slot });
  }
}

const slotOf = (day: string): number => Date.parse(day) / SLOT_MS;

/** Of the sessions that `where` lets through, whatever their dates. */
export function loadSpending(
  store: Store,
  where: SQL | undefined,
  chosen: Partial<Days>,
  dayOf: DayOf,
): Spending | undefined {
  const [{ start, end } = {}] = store
    .select({ start: min(sessions.startedAt), end: max(sessions.endedAt) })
    .from(sessions)
    .where(and(where, sql`${sessions.roundCount} > 0`))
    .all();
  if (!end) return undefined;
  const charted = daysToChart({ first: dayOf(start ?? end), last: dayOf(end) }, chosen);
  // A day's slots lie within a day of its slots in UTC.
  const [from, to] = [slotOf(addDays(charted.first, -1)), slotOf(addDays(charted.last, 2))];
  const { slot, requests, tokens, cost, unpriced, undercounted, estimated } = spending;
  const rows = store
    .select({
      slot,
      project: sessions.project,
      requests: total(requests),
      tokens: total(tokens),
      cost: total(cost),
      unpriced: total(unpriced),
      undercounted: total(undercounted),
      estimated: total(estimated),
    })
    .from(sessions)
    // In this order, so that the index `sessions_listed` answers for the sessions.
    .crossJoin(spending)
    .where(
      and(
        where,
        sql`+${sessions.endedAt} >= ${from * SLOT_MS}`,
        eq(spending.session, sessions.id),
        between(slot, from, to),
      ),
    )
    .groupBy(slot, sessions.project)
    .all();
  return spendingOf(
    rows.map((row) => ({ ...row, day: dayOf(row.slot * SLOT_MS) })),
    charted,
    chosen,
  );
}
