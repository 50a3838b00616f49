// What each session wrote, by the name of the file or the hash of the commit.

import { and, eq, gte, inArray, lt, or, type SQL, sql } from "drizzle-orm";
import type { Write } from "../../core/model/writes";
import { digest } from "../../core/util/digest";
import { baseName } from "../../core/util/text";
import { writes } from "../schema";
import { among, perStore, type Store } from "../store/connection";

const queries = perStore((store) => {
  const given = sql.placeholder;
  const ofSession = eq(writes.session, given("session"));
  const row = {
    session: given("session"),
    id: given("id"),
    kind: given("kind"),
    name: given("name"),
    write: given("write"),
  };
  return {
    ids: store.select({ id: writes.id }).from(writes).where(ofSession).prepare(),
    idsOfRound: store
      .select({ id: writes.id })
      .from(writes)
      .where(
        and(ofSession, gte(writes.id, sql`${given("round")} || ' '`), lt(writes.id, sql`${given("round")} || '!'`)),
      )
      .prepare(),
    keep: store.insert(writes).values(row).onConflictDoNothing().prepare(),
    forget: store
      .delete(writes)
      .where(and(ofSession, eq(writes.id, given("id"))))
      .prepare(),
  };
});

/** macOS may spell one name in two ways. */
function nameOf(path: string): string {
  return baseName(path).normalize();
}

/** Writes what changed, in these rounds or else in all. The caller holds the write lock. */
export function saveWrites(store: Store, session: string, all: Write[], rounds?: string[]): void {
  const { ids, idsOfRound, keep, forget } = queries(store);
  const stored = rounds?.flatMap((round) => idsOfRound.all({ session, round })) ?? ids.all({ session });
  const leftOver = new Set(stored.map(({ id }) => id));
  for (const [id, write] of new Map(all.map((own) => [`${own.round} ${digest(JSON.stringify(own))}`, own]))) {
    const name = write.kind === "file" ? nameOf(write.path) : (write.hash ?? "");
    if (!leftOver.delete(id)) keep.run({ session, id, kind: write.kind, name, write });
  }
  for (const id of leftOver) forget.run({ session, id });
}

export interface WriteRow {
  session: string;
  write: Write;
}

function rowsWhere(store: Store, kind: Write["kind"], wanted?: SQL): WriteRow[] {
  const rows = store.select({ session: writes.session, write: writes.write }).from(writes);
  return rows.where(and(eq(writes.kind, kind), wanted)).all();
}

/** Of the files with these names, in any folder. */
export function writesToNamesakes(store: Store, paths: string[]): WriteRow[] {
  return rowsWhere(store, "file", inArray(writes.name, among(paths.map(nameOf))));
}

/** With a slash, `part` is looked for in whole paths, and otherwise in files' names. The case of ASCII does not count. */
export function sessionsWriting(store: Store, part: string): string[] {
  const wanted = part.replaceAll("\\", "/").replace(/^\.\//, "/");
  const place = wanted.includes("/") ? sql`'/' || (${writes.write} ->> 'path')` : writes.name;
  const spellings = [...new Set([wanted.normalize(), wanted.normalize("NFD")])];
  return store
    .selectDistinct({ session: writes.session })
    .from(writes)
    .where(and(eq(writes.kind, "file"), or(...spellings.map((own) => sql`instr(lower(${place}), lower(${own})) > 0`))))
    .all()
    .map(({ session }) => session);
}

/** Either of the two hashes may be the start of the other. */
export function commitsWithHash(store: Store, hash: string): WriteRow[] {
  const start = hash.slice(0, 7);
  return rowsWhere(store, "commit", and(gte(writes.name, start), lt(writes.name, `${start}g`))).filter(
    ({ write }) =>
      write.kind === "commit" && write.hash && (hash.startsWith(write.hash) || write.hash.startsWith(hash)),
  );
}

/** The calls that made a commit with one of these subjects, or that were under way at that time. */
export function commitsLike(store: Store, subjects: string[], [from, to]: [number, number]): WriteRow[] {
  const field = (name: string): SQL => sql`${writes.write} ->> ${name}`;
  const wasUnderWay = sql`${field("at")} <= ${to} and ${field("endedAt")} >= ${from}`;
  return rowsWhere(store, "commit", sql`(${inArray(field("subject"), among(subjects))} or (${wasUnderWay}))`);
}
