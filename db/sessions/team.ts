// Teammates in panes are sessions of their own. They are matched with their lead when either is read, so it does not
// matter which was recorded first.

import { and, asc, eq, gte, lte, sql } from "drizzle-orm";
import type { Summary, Teammate } from "../../core/model/session";
import type { Team } from "../../core/model/team";
import { maxBy, sum } from "../../core/util/collections";
import { lanesOf } from "../../core/views/lanes";
import { hasBacklog } from "../evidence/waiting";
import { rounds, sessions } from "../schema";
import type { Store } from "../store/connection";

/** A teammate's process may come up after its lead's last round. */
const START_UP_MS = 5 * 60_000;

/** By the names where both records have them, else by the task. */
function isSame(a: Teammate, b: Teammate): boolean {
  const byBrief = a.brief && b.brief ? a.brief === b.brief : undefined;
  return a.team && b.team ? a.team === b.team && a.name === b.name : byBrief === true;
}

function spawnOf(lead: Summary, { teammate }: Summary): NonNullable<Summary["spawned"]>[number] | undefined {
  const alike = lead.spawned?.filter((spawn) => teammate && isSame(spawn, teammate)) ?? [];
  return alike.find(({ brief }) => brief === teammate?.brief) ?? alike[0];
}

function overlapping(store: Store, field: "teammate" | "spawned", from: number, to: number): Summary[] {
  const has = sql`${sessions.summary} -> ${field} is not null`;
  return store
    .select({ summary: sessions.summary })
    .from(sessions)
    .where(and(gte(sessions.endedAt, from), lte(sessions.startedAt, to), has))
    .orderBy(sessions.startedAt, sessions.id)
    .all()
    .map(({ summary }) => summary);
}

/** A branch of the lead has a copy of the call, and a team's name may be used again, so the nearest is taken. */
function leadOf(store: Store, mate: Summary): Summary | undefined {
  const leads = overlapping(store, "spawned", mate.startedAt - START_UP_MS, mate.startedAt).filter(
    (lead) => lead.id !== mate.id && spawnOf(lead, mate),
  );
  const originals = leads.filter(({ counts }) => counts.copied === 0);
  return maxBy(originals.length > 0 ? originals : leads, ({ startedAt }) => startedAt);
}

function mateLanes(store: Store, mate: Summary, name: string | undefined): Team["lanes"] {
  if (mate.pending) return [];
  const row = store.select({ threads: sessions.threads }).from(sessions).where(eq(sessions.id, mate.id)).get();
  const own = store.select({ round: rounds.round }).from(rounds).where(eq(rounds.session, mate.id));
  const recorded = own.orderBy(asc(rounds.position)).all();
  return lanesOf({
    id: mate.id,
    teammate: { name },
    threads: row?.threads ?? [],
    rounds: recorded.map(({ round }) => round),
  });
}

export function teamOf(store: Store, session: Summary): Team | undefined {
  const lead = session.spawned ? session : session.teammate && leadOf(store, session);
  if (!lead) return undefined;
  const mates = overlapping(store, "teammate", lead.startedAt, lead.endedAt + START_UP_MS)
    .filter((mate) => spawnOf(lead, mate) && leadOf(store, mate)?.id === lead.id)
    .map((mate) => ({ mate, spawn: spawnOf(lead, mate) }));
  if (mates.length === 0) return undefined;
  const members = [
    { session: lead.id, cost: lead.cost },
    ...mates.map(({ mate, spawn }) => ({ session: mate.id, name: spawn?.name, call: spawn?.call, cost: mate.cost })),
  ];
  return {
    members,
    cost: members.every(({ cost }) => cost === null) ? null : sum(members, ({ cost }) => cost ?? 0),
    lanes: lead === session ? mates.flatMap(({ mate, spawn }) => mateLanes(store, mate, spawn?.name)) : [],
    ...(hasBacklog(store) && { isPartial: true }),
  };
}
