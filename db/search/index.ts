// An index of every distinct text. It holds no text itself: it says which sessions may have a query, and the
// evidence then shows whether they do.

import { eq, inArray, sql } from "drizzle-orm";
import { termsOfText } from "../../core/analysis/why/grams";
import { isRow, searchableTexts, type TextKind } from "../../core/analysis/why/searchable";
import type { Ref } from "../../core/model/evidence";
import type { Fact } from "../../core/model/facts";
import { groupBy } from "../../core/util/collections";
import { digest } from "../../core/util/digest";
import { evidenceAfter } from "../evidence";
import { factLoader, factsOfEvidence } from "../evidence/facts";
import { facts, promptTexts, texts, textUses } from "../schema";
import { among, perStore, type Store, writing } from "../store/connection";
import { counter, setCounter } from "../store/counters";
import { IndexedRequests } from "./indexed-requests";
import { asSearched } from "./prompts";

const BATCH_MS = 100;

const statements = perStore((store) => {
  const given = sql.placeholder;
  const use = {
    text: given("text"),
    session: given("session"),
    kind: given("kind"),
    evidence: given("evidence"),
    fact: given("fact"),
  };
  return {
    homes: store
      .select({ name: facts.name, session: facts.session })
      .from(facts)
      .where(eq(facts.evidence, given("id")))
      .prepare(),
    find: store
      .select({ id: texts.id })
      .from(texts)
      .where(eq(texts.digest, given("digest")))
      .prepare(),
    add: store
      .insert(texts)
      .values({ digest: given("digest") })
      .prepare(),
    use: store.insert(textUses).values(use).onConflictDoNothing().prepare(),
    isUsed: store.$client.prepare("select 1 from text_uses where text = ? and session = ? and kind = ?"),
    keepPrompt: store
      .insert(promptTexts)
      .values({ id: given("id"), text: given("text") })
      .onConflictDoNothing()
      .prepare(),
    index: store.$client.prepare("insert into text_index (rowid, terms) values (?, ?)"),
  };
});

interface Use {
  /** What the fact calls its session. */
  name: string;
  kind: TextKind;
  ref: Ref;
  text: string;
  digest: string;
  /** It is listed even where the session has the text already. */
  isRow: boolean;
}

export function usesOf(found: Fact[], isAddition?: (fact: Fact) => boolean): Use[] {
  return found.flatMap((fact) =>
    searchableTexts(fact, isAddition?.(fact)).map(({ kind, text }) => ({
      name: fact.session,
      kind,
      ref: fact.ref,
      text,
      digest: digest(text),
      isRow: isRow(fact),
    })),
  );
}

/** All that can be worked out before the write lock is taken. */
export interface IndexEntries {
  uses: (Omit<Use, "text"> & { prompt?: string })[];
  /** By digest, for the texts that are not yet indexed. */
  terms: Map<string, string>;
}

export function entriesOf(store: Store, all: Use[]): IndexEntries {
  // Each request repeats the texts of the one before.
  const distinct = [...groupBy(all, (use) => use.name + use.kind + use.digest).values()].flatMap((own) =>
    own.filter((use, index) => index === 0 || use.isRow),
  );
  const terms = new Map<string, string>();
  for (const { digest, text } of distinct)
    if (!terms.has(digest) && !statements(store).find.get({ digest })) terms.set(digest, termsOfText(text));
  return {
    uses: distinct.map(({ text, ...use }) => (use.kind === "prompt" ? { ...use, prompt: asSearched(text) } : use)),
    terms,
  };
}

/** The caller holds the write lock, and knows that nothing was erased since the entries were made. */
export function saveEntries(store: Store, { uses, terms }: IndexEntries): void {
  const { homes, find, add, use, isUsed, keepPrompt, index } = statements(store);
  for (const [evidence, own] of groupBy(uses, ({ ref }) => ref[0])) {
    const sessionOf = new Map(homes.all({ id: evidence }).map(({ name, session }) => [name, session]));
    for (const { name, kind, ref, digest, isRow, prompt } of own) {
      const session = sessionOf.get(name);
      // A fact that is still in memory may have been pruned.
      if (session === undefined) continue;
      let id = find.get({ digest })?.id;
      if (id === undefined) {
        id = Number(add.run({ digest }).lastInsertRowid);
        index.run(id, terms.get(digest));
      } else if (!isRow && isUsed.get(id, session, kind)) continue;
      if (prompt) keepPrompt.run({ id, text: prompt });
      use.run({ text: id, session, kind, evidence, fact: ref[1] });
    }
  }
}

/** Indexes some of the evidence that is not yet indexed. Returns how many pieces. */
export function indexBatch(store: Store, batchMs = BATCH_MS): number {
  const from = counter(store, "indexed_up_to");
  const erasures = counter(store, "erasures");
  const readUpTo = counter(store, "read_up_to");
  const waiting = evidenceAfter(store, from, { upTo: readUpTo, limit: 500 });
  const deadline = performance.now() + batchMs;
  const batch: [id: number, uses: Use[]][] = [];
  const requests = new IndexedRequests(store, erasures);
  for (const id of waiting) {
    batch.push([id, usesOf(factsOfEvidence(store, id), requests.isAddition)]);
    if (performance.now() > deadline) break;
  }
  if (batch.length === 0) return 0;
  const entries = entriesOf(
    store,
    batch.flatMap(([, uses]) => uses),
  );
  const isSaved = writing(store, () => {
    if (counter(store, "indexed_up_to") !== from || counter(store, "erasures") !== erasures) return false;
    saveEntries(store, entries);
    setCounter(store, "indexed_up_to", batch.at(-1)?.[0] ?? from);
    return true;
  });
  if (isSaved) requests.keep();
  return batch.length;
}

/** For evidence whose facts have moved to another session. The caller holds the write lock. */
export function indexAgain(store: Store, ids: number[]): void {
  const upTo = ids.length > 0 ? counter(store, "indexed_up_to") : 0;
  for (const id of new Set(ids))
    if (id <= upTo) saveEntries(store, entriesOf(store, usesOf(factsOfEvidence(store, id))));
}

export function clearIndex(store: Store): void {
  for (const table of [texts, textUses, promptTexts]) store.delete(table).run();
  store.run(sql`insert into text_index (text_index) values ('delete-all')`);
  setCounter(store, "indexed_up_to", 0);
}

/** Takes out what these pieces hold under these names, while they are still there. The caller holds the write lock. */
export function unindex(store: Store, pieces: number[], names: Set<string>): void {
  const load = factLoader(store);
  const uses = store
    .select()
    .from(textUses)
    .where(inArray(textUses.evidence, among(pieces)));
  const drop = store.$client.prepare(
    "delete from text_uses where text = @text and session = @session and kind = @kind",
  );
  const isUsed = store.$client.prepare("select 1 from text_uses where text = ?");
  const dropText = store.$client.prepare("delete from texts where id = ?");
  const dropPrompt = store.$client.prepare(
    "delete from prompt_texts where id = @text and not exists (select 1 from text_uses where text = @text and kind = 'prompt')",
  );
  const dropTerms = store.$client.prepare("delete from text_index where rowid = ?");
  for (const use of uses.orderBy(textUses.evidence).all()) {
    const fact = load([use.evidence, use.fact]);
    if (fact && !names.has(fact.session)) continue;
    drop.run(use);
    if (use.kind === "prompt") dropPrompt.run(use);
    if (isUsed.get(use.text)) continue;
    dropText.run(use.text);
    dropTerms.run(use.text);
  }
}

/**
 * Until then a deleted text's terms are still in the index. FTS5's `secure-delete` would take them out at once, but it
 * holds the write lock some twenty times as long, as most terms are in thousands of texts.
 */
export function compactIndex(store: Store): void {
  store.run(sql`insert into text_index (text_index) values ('optimize')`);
}

export function isIndexBehind(store: Store): boolean {
  return evidenceAfter(store, counter(store, "indexed_up_to"), { limit: 1 }).length > 0;
}
