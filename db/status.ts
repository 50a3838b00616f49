import { count, desc, eq, gt, max } from "drizzle-orm";
import { CHANNELS, type Channel } from "../core/vocabulary";
import type { Store } from "./connection";
import { evidence, problems } from "./schema";

export interface ChannelActivity {
  channel: Channel;
  records: number;
  lastAt: number | null;
}

/** What has arrived on each channel. */
export function channelActivity(store: Store): ChannelActivity[] {
  return CHANNELS.map((channel) => {
    const totals = store.select({ records: count(), lastAt: max(evidence.receivedAt) }).from(evidence);
    return { channel, records: 0, lastAt: null, ...totals.where(eq(evidence.channel, channel)).get() };
  });
}

export function lastEvidenceId(store: Store): number {
  return (
    store
      .select({ id: max(evidence.id) })
      .from(evidence)
      .get()?.id ?? 0
  );
}

/** The latest things that could not be read in the evidence after `afterEvidence`, oldest first. */
export function recentProblems(store: Store, limit: number, afterEvidence = 0): string[] {
  const rows = store.select().from(problems).where(gt(problems.evidence, afterEvidence)).orderBy(desc(problems.id));
  return rows
    .limit(limit)
    .all()
    .map((row) => row.message)
    .reverse();
}
