import { and, eq, gt, inArray, isNull } from "drizzle-orm";
import type { Channel } from "../../core/model/channels";
import type { GapMeta } from "../../core/model/evidence";
import { storeEvidence } from "../evidence";
import { evidence, facts } from "../schema";
import type { Store } from "../store/connection";
import { deriveSteps } from ".";

const RECENT_MS = 10 * 60_000;
const LIVE_CHANNELS: Channel[] = ["wire", "otel", "hooks"];

function sessionsUnderWay(store: Store, channels: Channel[], at: number, run: string | undefined): string[] {
  const nearby = run ? eq(evidence.run, run) : and(isNull(evidence.run), gt(evidence.receivedAt, at - RECENT_MS));
  return store
    .selectDistinct({ session: facts.session })
    .from(evidence)
    .innerJoin(facts, eq(facts.evidence, evidence.id))
    .where(and(inArray(evidence.channel, channels), nearby))
    .all()
    .map(({ session }) => session);
}

export function hasSession(store: Store, run: string): boolean {
  Array.from(deriveSteps(store));
  return sessionsUnderWay(store, LIVE_CHANNELS, 0, run).length > 0;
}

/** A gap that names no session goes to those that were using its channel then, or else to all that were live. */
export function storeGap(store: Store, gap: GapMeta, run?: string): void {
  let meta = gap;
  if (gap.sessions.length === 0 && gap.at !== undefined) {
    Array.from(deriveSteps(store));
    const alike = sessionsUnderWay(store, [gap.channel], gap.at, run);
    const sessions = alike.length > 0 ? alike : sessionsUnderWay(store, LIVE_CHANNELS, gap.at, run);
    meta = { ...gap, sessions, isInferred: !run || sessions.length > 1 };
  }
  storeEvidence(store, { meta, body: new Uint8Array() }, run);
}
