import type { Evidence } from "../../core/model/evidence";
import { latestEvidence, storeEvidence } from "../evidence";
import { type Store, writing } from "../store/connection";
import { counter, setCounter } from "../store/counters";
import { indexSteps, readSteps } from ".";
import { addToBacklog, type Waiting } from "./backlog";

/** As `storeEvidence`, but into the backlog. Reading and indexing, which go through evidence in order, pass it over. */
export function storeForLater(store: Store, item: Evidence, place: Omit<Waiting, "toList">): number | undefined {
  return writing(store, () => {
    const latest = latestEvidence(store);
    if (counter(store, "indexed_up_to") < latest)
      for (const steps of [readSteps(store), indexSteps(store)]) Array.from(steps);
    const id = storeEvidence(store, item);
    if (id === undefined || id <= latest) return id;
    addToBacklog(store, id, place);
    for (const name of ["read_up_to", "indexed_up_to"] as const) setCounter(store, name, id);
    return id;
  });
}
