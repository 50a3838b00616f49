import { count, desc, eq, gt, max, sql } from "drizzle-orm";
import { CHANNELS } from "../../core/model/channels";
import { groupBy } from "../../core/util/collections";
import { type ChannelActivity, RECENT_SESSIONS, sessionsMissed } from "../../core/views/channels";
import { evidence, facts, problems, sessions } from "../schema";
import type { Store } from "../store/connection";

/** What has arrived on each channel. */
export function channelActivity(store: Store): ChannelActivity[] {
  const recent = store
    .select({ summary: sessions.summary })
    .from(sessions)
    .where(gt(sessions.roundCount, 0))
    .orderBy(desc(sessions.endedAt))
    .limit(RECENT_SESSIONS)
    .all()
    .map(({ summary }) => summary);
  return CHANNELS.map((channel) => {
    const totals = store.select({ records: count(), lastAt: max(evidence.receivedAt) }).from(evidence);
    const { records = 0, lastAt = null } = totals.where(eq(evidence.channel, channel)).get() ?? {};
    return { channel, records, lastAt, missed: sessionsMissed(channel, lastAt, recent) };
  });
}

/** The latest things that could not be read, newest first. */
export function recentProblems(store: Store, limit: number): string[] {
  return store
    .select()
    .from(problems)
    .orderBy(desc(problems.id))
    .limit(limit)
    .all()
    .map((row) => row.message);
}

/** What could not be read in each transcript file, and whether anything could. */
export function problemsByFile(store: Store): Map<string, { messages: string[]; hasFacts: boolean }> {
  const path = sql<string>`json_extract(${evidence.meta}, '$.path')`;
  const isTranscript = eq(evidence.channel, "transcript");
  const found = store
    .select({ path, message: problems.message })
    .from(problems)
    .innerJoin(evidence, eq(evidence.id, problems.evidence));
  const byFile = groupBy(found.where(isTranscript).orderBy(problems.id).all(), (row) => row.path);
  if (byFile.size === 0) return new Map();
  const withFacts = store.selectDistinct({ path }).from(facts).innerJoin(evidence, eq(evidence.id, facts.evidence));
  const readable = new Set(
    withFacts
      .where(isTranscript)
      .all()
      .map((row) => row.path),
  );
  return new Map(
    [...byFile].map(([file, rows]) => [
      file,
      { messages: [...new Set(rows.map((row) => row.message))], hasFacts: readable.has(file) },
    ]),
  );
}
