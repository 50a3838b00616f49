// A request mostly adds to an earlier one. If this process has indexed that, only the addition is gone through.

import { LRUCache } from "lru-cache";
import type { Fact } from "../../core/model/facts";
import { sessionFor } from "../evidence/ties";
import { perStore, type Store } from "../store/connection";

const indexed = perStore(() => new LRUCache<string, true>({ max: 1000 }));

/** For one batch. After an erasure, the index may lack texts of any earlier request. */
export class IndexedRequests {
  private readonly inBatch = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly erasures: number,
  ) {}

  /** Notes a fact of the batch, and says whether it is a request that only adds to an earlier one. */
  readonly isAddition = (fact: Fact): boolean => {
    if (fact.type !== "request" || !fact.lineage) return false;
    const place = `${this.erasures} ${sessionFor(this.store, fact.session)}`;
    const before = `${place} ${fact.lineage.before}`;
    const isKnown = this.inBatch.has(before) || indexed(this.store).has(before);
    this.inBatch.add(`${place} ${fact.lineage.whole}`);
    return isKnown;
  };

  /** To be called once the batch is saved. */
  keep(): void {
    for (const key of this.inBatch) indexed(this.store).set(key, true);
  }
}
