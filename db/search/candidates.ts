// What the index says of a query: which sessions may have it, and in which of their records.

import { and, desc, eq, inArray, ne, type SQL, sql } from "drizzle-orm";
import { termsOfQuery } from "../../core/analysis/why/grams";
import type { MayHold } from "../../core/analysis/why/hits";
import type { Query } from "../../core/analysis/why/query";
import { searchableTexts, type TextKind } from "../../core/analysis/why/searchable";
import type { Ref } from "../../core/model/evidence";
import { groupBy, once } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { factLoader } from "../evidence/facts";
import { sessions, textUses } from "../schema";
import type { Store } from "../store/connection";
import { counter } from "../store/counters";

const MAX_TERMS = 48;

type TextUse = [kind: TextKind, text: number, ...Ref];

export interface Candidate {
  id: string;
  mayHold: MayHold;
}

const USES = sql<string>`json_group_array(json_array(${textUses.kind}, ${textUses.text}, ${textUses.evidence}, ${textUses.fact}))`;

/** What came after `indexedUpTo` may hold anything. */
function candidate(id: string, uses: TextUse[], indexedUpTo: number): Candidate {
  const pieces = groupBy(uses, ([, , evidence]) => evidence);
  const facts = new Map(Array.from(pieces, ([evidence, own]) => [evidence, new Set(own.map(([, , , fact]) => fact))]));
  return { id, mayHold: ([evidence, fact]) => evidence > indexedUpTo || (facts.get(evidence)?.has(fact) ?? false) };
}

/** The condition that a use's text may hold the query. */
function isPossible({ forms }: Query): SQL {
  // Marks are not indexed, so any text may hold a query that has nothing else.
  if (forms.length === 0) return sql`true`;
  const match = forms.map(termsOfQuery).map(({ terms, areStarts }) => {
    const quoted = terms.slice(0, MAX_TERMS).map((term) => `"${term}"${areStarts ? "*" : ""}`);
    return `(${quoted.join(" AND ")})`;
  });
  return inArray(textUses.text, sql`(select rowid from text_index where text_index match ${match.join(" OR ")})`);
}

/** By session, the latest first. */
function possibleUses(store: Store, where: SQL | undefined): { id: string; endedAt: number; uses(): TextUse[] }[] {
  const { session } = textUses;
  const found = store
    .select({ session, uses: USES.as("uses") })
    .from(textUses)
    .where(where)
    .groupBy(session)
    .as("found");
  return store
    .select({ id: found.session, endedAt: sessions.endedAt, uses: found.uses })
    .from(found)
    .innerJoin(sessions, eq(sessions.id, found.session))
    .orderBy(desc(sessions.endedAt), sessions.id)
    .all()
    .map(({ id, endedAt, uses }) => ({ id, endedAt, uses: once(() => JSON.parse(uses)) }));
}

/**
 * The sessions with a text that holds the query, the latest first. Each is checked only when it is asked for. Every
 * session of a project has the same files, so of those that have it only there, a few may be enough.
 */
export function* candidateSessions(store: Store, query: Query, maxInFilesOnly = Infinity): Generator<Candidate> {
  const indexedUpTo = counter(store, "indexed_up_to");
  const byText = new Map<number, boolean>();
  const holds = ([, id, ...ref]: TextUse): boolean =>
    remembered(byText, id, () => {
      const own = factLoader(store)(ref);
      return own !== undefined && searchableTexts(own).some(({ text }) => query.isIn(text));
    });
  let inFilesOnly = 0;
  for (const row of possibleUses(store, isPossible(query))) {
    const uses = row.uses();
    const isIn = (files: boolean): boolean => uses.some((use) => (use[0] === "file") === files && holds(use));
    if (isIn(false) || (isIn(true) && inFilesOnly++ < maxInFilesOnly)) yield candidate(row.id, uses, indexedUpTo);
  }
}

export function usesIn(store: Store, query: Query, session: string): Candidate {
  const indexedUpTo = counter(store, "indexed_up_to");
  const own = and(eq(textUses.session, session), isPossible(query));
  return candidate(
    session,
    JSON.parse(store.select({ uses: USES }).from(textUses).where(own).get()?.uses ?? "[]"),
    indexedUpTo,
  );
}

export interface CandidateUse {
  kind: TextKind;
  /** Equal for equal texts. */
  text: number;
  ref: Ref;
}

export interface SessionUses {
  id: string;
  endedAt: number;
  /** In order. */
  of(kind: TextKind): CandidateUse[];
}

/** The sessions with a text that may hold the query, apart from what the model was given. The latest first. */
export function candidateUses(store: Store, query: Query): SessionUses[] {
  return possibleUses(store, and(ne(textUses.kind, "given"), isPossible(query))).map(({ id, endedAt, uses }) => ({
    id,
    endedAt,
    of: (wanted) =>
      uses()
        .flatMap(([kind, text, ...ref]) => (kind === wanted ? { kind, text, ref } : []))
        .sort(({ ref: a }, { ref: b }) => a[0] - b[0] || a[1] - b[1]),
  }));
}
