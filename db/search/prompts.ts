// Prompts are few and short beside all other texts, so they are kept whole, and the list searches them in SQL.

import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { promptTexts, textUses } from "../schema";
import { among, type Store } from "../store/connection";

const MARGIN = 200;
/** Pasted base64 or hex has no words to find, and can be megabytes long. Its start is kept. */
const BLOB = /(?<![\w+/=-])([\w+/=-]{200})[\w+/=-]+/g;

/** SQLite ignores the case of ASCII by itself, so that keeps its case for excerpts. */
export function asSearched(prompt: string): string {
  return prompt
    .replace(BLOB, "$1")
    .normalize("NFKC")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/\P{ASCII}+/gu, (letters) => letters.toLowerCase());
}

/** `word` is in lower case. */
const placeOf = (word: string): SQL<number> => sql`instr(lower(${promptTexts.text}), ${word})`;
/** Much faster than `placeOf`, which copies the text. */
const holds = (word: string): SQL => sql`${promptTexts.text} like ${`%${word.replace(/[!%_]/g, "!$&")}%`} escape '!'`;
const IS_USE = and(eq(textUses.text, promptTexts.id), eq(textUses.kind, "prompt"));

export function sessionsPrompted(store: Store, word: string): string[] {
  return store
    .selectDistinct({ session: textUses.session })
    .from(promptTexts)
    .crossJoin(textUses)
    .where(and(holds(word), IS_USE))
    .all()
    .map(({ session }) => session);
}

/** For each of these sessions, the text around the word in the first prompt that has it. */
export function promptsAround(store: Store, word: string, ids: string[]): { session: string; text: string }[] {
  const text = sql<string>`substr(${promptTexts.text}, max(1, ${placeOf(word)} - ${MARGIN}), ${2 * MARGIN + word.length})`;
  return store
    .select({ session: textUses.session, text, first: sql`min(${textUses.evidence})` })
    .from(promptTexts)
    .crossJoin(textUses)
    .where(and(IS_USE, sql`iif(${inArray(textUses.session, among(ids))}, ${holds(word)}, 0)`))
    .groupBy(textUses.session)
    .all();
}
