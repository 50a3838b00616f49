// Which sessions a filter of the list means. Texts and files are looked up once, however often the condition is used.

import { and, eq, inArray, lte, or, type SQL, sql } from "drizzle-orm";
import { type SessionQuery, wordsOf } from "../../core/views/session-filter";
import { alerts, sessions } from "../schema";
import { sessionsPrompted } from "../search/prompts";
import { ofProject } from "../sessions/projects";
import { sessionsWriting } from "../sessions/writes";
import { among, type Store } from "../store/connection";
import { isOpenAlert } from "./attention";

/** SQLite limits how deep a condition may be, and a pasted page is told apart by fewer. */
const MAX_WORDS = 24;
const MAX_NAMED = 500;

/** The plus keeps SQLite on the index that has all the list's columns. */
const isAmong = (ids: string[]): SQL => inArray(sql`+${sessions.id}`, among(ids));

function isNotable(store: Store, name: string): SQL {
  if (name !== "alerts") return sql`instr(${sessions.notable}, ${` ${name} `}) > 0`;
  const open = store.selectDistinct({ id: alerts.session }).from(alerts).where(isOpenAlert(store));
  return isAmong(open.all().map(({ id }) => id));
}

/** Most searches leave few sessions. Those are named, so that each of a page's queries need not search again. */
function withWords(store: Store, words: string[]): SQL | undefined {
  const where = and(
    ...words.map((word) => or(sql`instr(${sessions.searched}, ${word}) > 0`, isAmong(sessionsPrompted(store, word)))),
  );
  if (!where) return undefined;
  const found = store
    .select({ id: sessions.id })
    .from(sessions)
    .where(where)
    .limit(MAX_NAMED + 1)
    .all();
  return found.length > MAX_NAMED ? where : inArray(sessions.id, among(found.map(({ id }) => id)));
}

/** All of a filter but its days. Each word may be in the title, the project, the branch, the id or any prompt. */
export function matching(store: Store, { q, project, harness, branch, file, notable }: SessionQuery): SQL | undefined {
  return and(
    project ? ofProject(project) : undefined,
    harness ? eq(sessions.harness, harness) : undefined,
    branch ? eq(sessions.branch, branch) : undefined,
    file?.trim() ? isAmong(sessionsWriting(store, file.trim())) : undefined,
    notable ? isNotable(store, notable) : undefined,
    withWords(store, wordsOf(q).slice(0, MAX_WORDS)),
  );
}

export function inPeriod({ earliest, latest }: SessionQuery): SQL | undefined {
  return and(
    // The plus keeps SQLite from `sessions_by_end`, by which it would read every row to add them up.
    earliest ? sql`+${sessions.endedAt} >= ${Number(earliest)}` : undefined,
    latest ? lte(sessions.startedAt, Number(latest)) : undefined,
  );
}
