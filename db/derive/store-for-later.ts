import { max } from "drizzle-orm";
import type { Evidence } from "../../core/model/evidence";
import { storeEvidence } from "../evidence";
import { evidence } from "../schema";
import { perStore, type Store } from "../store/connection";
import { counter, setCounter } from "../store/counters";
import { indexSteps, readSteps } from ".";
import { addToBacklog, type Waiting } from "./backlog";

const latestQuery = perStore((store) =>
  store
    .select({ id: max(evidence.id) })
    .from(evidence)
    .prepare(),
);

/**
 * As `storeEvidence`, but into the backlog. Reading and indexing, which go through evidence in order, pass it over.
 * The caller holds the write lock.
 */
export function storeForLater(store: Store, item: Evidence, place: Omit<Waiting, "toList">): number | undefined {
  const latest = latestQuery(store).get()?.id ?? 0;
  if (counter(store, "indexed_up_to") < latest)
    for (const steps of [readSteps(store), indexSteps(store)]) Array.from(steps);
  const id = storeEvidence(store, item);
  if (id === undefined || id <= latest) return id;
  addToBacklog(store, id, place);
  for (const name of ["read_up_to", "indexed_up_to"] as const) setCounter(store, name, id);
  return id;
}
