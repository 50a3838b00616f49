// Requests that passed the proxy and belong to no session: those in other protocols, and a client's side calls.

import { and, desc, eq, lte } from "drizzle-orm";
import type { UnreadRequest } from "../../core/views/channels";
import { requestBytes } from "../../core/views/round/raw";
import { loadEvidence } from "../evidence";
import { hasBacklog } from "../evidence/waiting";
import { hasNoFacts } from "../prune/belongings";
import { evidence } from "../schema";
import type { Store } from "../store/connection";
import { counter } from "../store/counters";

/** The latest first. */
export function unreadRequests(store: Store, limit: number): UnreadRequest[] {
  if (hasBacklog(store)) return [];
  return store
    .select({ id: evidence.id, meta: evidence.meta })
    .from(evidence)
    .where(and(eq(evidence.channel, "wire"), lte(evidence.id, counter(store, "read_up_to")), hasNoFacts(store)))
    .orderBy(desc(evidence.receivedAt))
    .limit(limit)
    .all()
    .flatMap(({ id, meta }) =>
      meta.kind === "exchange"
        ? { id: `raw-${id}`, method: meta.method, path: meta.path, status: meta.status, at: meta.startedAt }
        : [],
    );
}

/** Undefined for any id but one of theirs. */
export function unreadBytes(store: Store, id: string): Uint8Array | undefined {
  const [, number] = id.match(/^raw-(\d+)$/) ?? [];
  return number === undefined ? undefined : requestBytes(loadEvidence(store, Number(number)));
}
