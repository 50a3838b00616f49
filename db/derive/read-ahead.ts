// A large import has one thread read evidence and work out its search terms, while another saves the results.
// Only the second writes, so neither waits for the lock.

import { type Fact, factsOf } from "../../core/model/facts";
import type { Summary } from "../../core/model/vocabulary";
import { evidenceAfter } from "../evidence";
import { readFactsOnce } from "../evidence/facts";
import { entriesOf, type IndexEntries, saveEntries, usesOf } from "../search";
import { type Store, writing } from "../store/connection";
import { counter, setCounter } from "../store/counters";
import { hasBacklog } from "./backlog";
import { type Read, readOne, saveReads } from "./read-facts";

/** Evidence, by its ids. */
export interface EvidenceBatch {
  after: number;
  upTo: number;
}

export interface ReadBatch extends EvidenceBatch {
  erasures: number;
  reads: Read[];
  entries: IndexEntries;
  sessions: Pick<Summary, "id" | "harness" | "project" | "imported">[];
}

export function readBatch(store: Store, { after, upTo }: EvidenceBatch): ReadBatch {
  const erasures = counter(store, "erasures");
  const pieces: Fact[][] = [];
  const reads = evidenceAfter(store, after, { upTo }).map((id) =>
    readOne(store, id, () => {
      const read = readFactsOnce(store, id);
      pieces.push(read.found);
      return read;
    }),
  );
  const facts = pieces.flat();
  const sessions = factsOf(facts, "session").flatMap(({ session, harness, project, imported }) =>
    project ? { id: session, harness, project, imported } : [],
  );
  return { after, upTo, erasures, reads, entries: entriesOf(store, usesOf(facts)), sessions };
}

/** What another process has overtaken or undone meanwhile is dropped, and left to the next catching up. */
export function saveBatch(store: Store, { after, upTo, erasures, reads, entries }: ReadBatch): void {
  writing(store, () => {
    if (counter(store, "erasures") !== erasures || counter(store, "read_up_to") < after) return;
    saveReads(store, reads);
    const indexedUpTo = counter(store, "indexed_up_to");
    if (indexedUpTo < after || indexedUpTo >= upTo || hasBacklog(store)) return;
    saveEntries(store, entries);
    setCounter(store, "indexed_up_to", upTo);
  });
}
