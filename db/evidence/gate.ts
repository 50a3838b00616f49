// Keeps the records of pruned sessions and excluded projects out of the store.

import { existsSync } from "node:fs";
import { and, eq, isNull, sql } from "drizzle-orm";
import type { Evidence } from "../../core/model/evidence";
import { folderInRepository } from "../../core/model/projects";
import { isConversation, isExact, isJoinKey, sessionOfName, type Tie } from "../../core/protocols/wire/ties";
import { fileName, type OwnedRecord, recordsOf, traceName, withoutRecords } from "../../core/session/without-sessions";
import { firstOf, groupBy } from "../../core/util/collections";
import { digest } from "../../core/util/digest";
import { excludedFolders } from "../exclusions";
import { coveringFolder } from "../exclusions/project-folders";
import { remotesOf } from "../exclusions/repository";
import { sessions, withheld } from "../schema";
import { homeOf, perStore, type Store } from "../store/connection";
import { tiesFrom } from "./ties";

// The names under which nothing is stored any more. Only their digests are kept.

export type Mark = Omit<typeof withheld.$inferSelect, "name">;

const statements = perStore((store) => ({
  any: store.select().from(withheld).limit(1).prepare(),
  find: store
    .select()
    .from(withheld)
    .where(eq(withheld.name, sql.placeholder("name")))
    .prepare(),
}));

function hasMarks(store: Store): boolean {
  return statements(store).any.get() !== undefined;
}

export function markOf(store: Store, name: string): Mark | undefined {
  return statements(store).find.get({ name: digest(name) });
}

export function setMark(store: Store, name: string, { until, exclusion, sweepFrom }: Mark): void {
  const set = { until, exclusion, sweepFrom };
  store
    .insert(withheld)
    .values({ name: digest(name), ...set })
    .onConflictDoUpdate({ target: withheld.name, set })
    .run();
}

/** Only config.json lifts an exclusion. */
function liftMark(store: Store, name: string): void {
  store
    .delete(withheld)
    .where(and(eq(withheld.name, digest(name)), isNull(withheld.exclusion)))
    .run();
}

/** How long before the record that gives it away a session, or one trace or request of it, may have sent others. */
export const LEAD_MS = { session: 86_400_000, step: 3_600_000 };

const tiesIn = (records: OwnedRecord[]): Tie[] =>
  records.flatMap(({ readings }) => readings.flatMap(({ reading }) => (reading.type === "tie" ? reading : [])));

/** Each name, and the session that it leads to once these records are read. */
function sessionsOf(store: Store, records: OwnedRecord[]): (name: string) => string {
  const own = groupBy(tiesIn(records), ({ name }) => name);
  return (name) => sessionOfName(name, (from) => [...(own.get(from) ?? []), ...tiesFrom(store, from)]);
}

/** Undefined where there is no such session. */
function projectOf(store: Store, session: string): string | null | undefined {
  const project = sql<string | null>`${sessions.summary} ->> 'project'`;
  return store.select({ project }).from(sessions).where(eq(sessions.id, session)).get()?.project;
}

function exclusionOf(store: Store, folders: string[], session: string, records: OwnedRecord[]): Mark | undefined {
  if (folders.length === 0) return undefined;
  const summary = store
    .select({ summary: sessions.summary })
    .from(sessions)
    .where(eq(sessions.id, session))
    .get()?.summary;
  const about = records.flatMap(({ readings }) =>
    readings.flatMap(({ reading }) => (reading.type === "session" ? reading : [])),
  );
  const projects = new Set([
    summary?.project,
    summary && folderInRepository(summary),
    ...about.flatMap(({ project, startedIn, addedTo }) => [project ?? startedIn, addedTo]),
  ]);
  // A worktree that was deleted unseen is known only by its remote.
  const remotes = about.flatMap(({ project, remote }) => (project && remote && !existsSync(project) ? remote : []));
  const folder =
    firstOf(projects, (path) => (path ? coveringFolder(homeOf(store), folders, path) : undefined)) ??
    firstOf(remotes, (remote) => folders.find((one) => remotesOf(one).includes(remote)));
  return folder === undefined ? undefined : { until: null, exclusion: digest(folder), sweepFrom: null };
}

/** What may be stored of a piece, if anything. The caller holds the write lock. */
export function admit(store: Store, item: Evidence): Evidence | undefined {
  const folders = excludedFolders(homeOf(store));
  if (folders.length === 0 && !hasMarks(store)) return item;
  const inForce = (name: string): Mark | undefined => {
    const mark = markOf(store, name);
    return !mark?.exclusion || folders.map(digest).includes(mark.exclusion) ? mark : undefined;
  };
  const records = recordsOf(item);
  const sessionOf = sessionsOf(store, records);
  const byName = [...groupBy(records, ({ name }) => name)].map(([name, own]) => ({ name, own, of: sessionOf(name) }));
  const gone = new Set<OwnedRecord>();
  const others = new Map<string, Mark>();
  for (const [session, named] of groupBy(byName, ({ of }) => of)) {
    const own = named.flatMap((one) => one.own);
    const names = [session, ...named.map(({ name }) => name)];
    // A request that names no session meets the telemetry of its response at a key.
    const keys = tiesIn(own).flatMap((tie) => (isExact(tie) && isJoinKey(tie.to) ? tie.to : []));
    const pruned = firstOf(projectOf(store, session) === undefined ? [...names, ...keys] : names, inForce);
    const mark = pruned?.until === null ? pruned : (exclusionOf(store, folders, session, own) ?? pruned);
    if (!mark) continue;
    // A side file has no time. It is new if its session has been taken up again.
    if (mark.until !== null && item.meta.kind === "side_file" && projectOf(store, session) !== undefined) continue;
    const dropped = own.filter(({ at = 0 }) => mark.until === null || at <= mark.until);
    for (const record of dropped) gone.add(record);
    if (dropped.length === 0) continue;
    // Later records may go by any of these names, and the ties to the session are not stored.
    const traces = dropped.flatMap(({ trace }) => (trace ? traceName(trace) : []));
    const tied = [...tiesIn(dropped).map(({ name }) => name), ...traces].filter((name) =>
      [name, session].includes(sessionOf(name)),
    );
    const file = item.meta.kind === "transcript" && byName.length === named.length ? [fileName(item.meta.path)] : [];
    // Its earlier requests may be known only by the words that they open with.
    const openings = mark.exclusion ? tiesIn(dropped).flatMap(({ to }) => (isConversation(to) ? to : [])) : [];
    for (const name of [...names, ...tied, ...file, ...openings]) others.set(name, mark);
  }
  for (const { trace } of records.filter((record) => !gone.has(record))) if (trace) others.delete(traceName(trace));
  for (const [name, mark] of others) {
    const known = inForce(name);
    if (known && (known.until === null || mark.until !== null)) continue;
    const lead = isJoinKey(name) || /^(trace|request)-/.test(name) ? LEAD_MS.step : LEAD_MS.session;
    setMark(store, name, { ...mark, sweepFrom: mark.until === null ? Date.now() - lead : null });
  }
  if (gone.size === 0) return item;
  return gone.size < records.length ? withoutRecords(item, [...gone]) : undefined;
}

/** Lets the pruned sessions that a piece is of be stored again. */
export function readmit(store: Store, item: Evidence): void {
  if (!hasMarks(store)) return;
  const records = recordsOf(item);
  const sessionOf = sessionsOf(store, records);
  for (const name of new Set(records.flatMap((record) => record.name ?? [])))
    for (const one of [name, sessionOf(name)]) liftMark(store, one);
}
