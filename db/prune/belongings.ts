// What is a session's, besides the records that its facts were read from.

import { and, between, eq, inArray, isNotNull, max, min, ne, notExists, or, type SQL, sql } from "drizzle-orm";
import { runName } from "../../core/protocols/wire/ties";
import { fileName, traceName } from "../../core/session/without-sessions";
import { groupBy } from "../../core/util/collections";
import { LEAD_MS } from "../evidence/gate";
import { namesTiedTo } from "../evidence/ties";
import { evidence, facts, traces } from "../schema";
import { loadSummary } from "../sessions";
import { among, type Store } from "../store/connection";

const PATH = sql<string>`${evidence.meta} ->> 'path'`;

/** By session, the keys that no other session has. */
function exclusive(rows: { key: string | null; session: string }[], gone: Set<string>): Map<string, string[]> {
  const owned = [...groupBy(rows, ({ key }) => key ?? undefined)].flatMap(([key, own]) =>
    own.every(({ session }) => gone.has(session)) ? own.map(({ session }) => ({ key, session })) : [],
  );
  return new Map([...groupBy(owned, ({ session }) => session)].map(([id, own]) => [id, own.map(({ key }) => key)]));
}

function byEvidence(store: Store, key: SQL<string | null>, where: SQL): { key: string | null; session: string }[] {
  const rows = store.selectDistinct({ key, session: facts.session }).from(facts);
  return rows.innerJoin(evidence, eq(evidence.id, facts.evidence)).where(where).all();
}

/** All that each session goes by, with the files and traces that are these sessions' alone. */
export function namesOfSessions(store: Store, sessions: string[]): Map<string, string[]> {
  const gone = new Set(sessions);
  const files = exclusive(byEvidence(store, PATH, eq(evidence.channel, "transcript")), gone);
  const traced = store
    .selectDistinct({ key: traces.trace, session: facts.session })
    .from(traces)
    .innerJoin(facts, and(eq(facts.name, traces.name), eq(facts.evidence, traces.evidence)));
  const ownTraces = exclusive(traced.all(), gone);
  return new Map(
    sessions.map((id) => [
      id,
      [...namesTiedTo(store, id), ...(files.get(id) ?? []).map(fileName), ...(ownTraces.get(id) ?? []).map(traceName)],
    ]),
  );
}

export const hasNoFacts = (store: Store): SQL =>
  notExists(store.select({ id: facts.evidence }).from(facts).where(eq(facts.evidence, evidence.id)));

function piecesWhere(store: Store, condition: SQL | undefined): number[] {
  const rows = store.select({ id: evidence.id }).from(evidence).where(condition);
  return rows.all().map(({ id }) => id);
}

/** The pieces of that time which may hold a record that gave no facts. */
export function piecesWithUnread(store: Store, from: number, to: number): number[] {
  const isExport = sql`${evidence.meta} ->> 'kind' = 'otlp'`;
  return piecesWhere(store, and(between(evidence.receivedAt, from, to), or(isExport, hasNoFacts(store))));
}

/** The same, for the time in which these sessions were heard from, and for their files. */
export function piecesAround(store: Store, sessions: string[], leadMs = LEAD_MS.session): number[] {
  const isOwn = inArray(facts.session, among(sessions));
  const { from, to } =
    store
      .select({ from: min(evidence.receivedAt), to: max(evidence.receivedAt) })
      .from(facts)
      .innerJoin(evidence, eq(evidence.id, facts.evidence))
      .where(isOwn)
      .get() ?? {};
  if (!from || !to) return [];
  const paths = among(byEvidence(store, PATH, isOwn).flatMap(({ key }) => key ?? []));
  const isOfOthers = notExists(
    store
      .select({ id: facts.evidence })
      .from(facts)
      .where(and(eq(facts.evidence, evidence.id), isOwn)),
  );
  const inFiles = piecesWhere(store, and(eq(evidence.channel, "transcript"), inArray(PATH, paths), isOfOthers));
  return [...new Set([...piecesWithUnread(store, from - leadMs, to + leadMs), ...inFiles])];
}

/** What the runs that recorded no other session have left: their pieces, and the facts that fell to the run itself. */
export function restOfRuns(store: Store, sessions: string[]): { pieces: number[]; strays: string[] } {
  const ran = byEvidence(store, sql<string>`${evidence.run}`, isNotNull(evidence.run));
  const strays = new Set(
    ran.filter(({ key, session }) => session === runName(key ?? "") && !loadSummary(store, session)),
  );
  const runs = [
    ...exclusive(
      ran.filter((row) => !strays.has(row)),
      new Set(sessions),
    ).values(),
  ].flat();
  return {
    pieces: piecesWhere(store, and(inArray(evidence.run, among(runs)), ne(evidence.channel, "transcript"))),
    strays: [...strays].flatMap(({ key, session }) => (runs.includes(key ?? "") ? session : [])),
  };
}
