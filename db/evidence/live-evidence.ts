import { and, desc, gt, inArray, isNull } from "drizzle-orm";
import type { Evidence } from "../../core/model/evidence";
import { evidence } from "../schema";
import type { Store } from "../store/connection";
import { loadEvidence } from ".";

const LIVE_MS = 60_000;
const LATEST = 20;

/** The last requests and exports that a server took, derived or not. */
export function* latestLiveEvidence(store: Store): Generator<Evidence> {
  const isLive = and(inArray(evidence.channel, ["wire", "otel"]), gt(evidence.receivedAt, Date.now() - LIVE_MS));
  const live = store
    .select({ id: evidence.id })
    .from(evidence)
    .where(and(isLive, isNull(evidence.run)));
  for (const { id } of live.orderBy(desc(evidence.id)).limit(LATEST).all()) {
    const item = loadEvidence(store, id);
    if (item) yield item;
  }
}
