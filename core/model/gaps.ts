// What a session's recording lacks, and why.

import { plural } from "../util/format";
import type { Channel } from "./channels";
import type { GapMeta } from "./evidence";
import { type FactOf, type Reading, readings } from "./facts";
import { inAgentLoop, type Round } from "./rounds";
import type { Certainty } from "./sources";

/** Something that a session's replay lacks. */
export interface Gap {
  cause: "too_large" | "dropped" | "crashed" | "unsaved" | "killed" | "unreadable" | "detector_failed";
  channel?: Channel;
  count: number;
  /** What is missing and why, as a sentence. */
  message: string;
  /** Of its being this session's. */
  certainty: Certainty;
  at?: number;
  /** The last numbered round that started before it. */
  after?: string;
}

const NOUNS: Record<Channel, string> = {
  wire: "model request",
  otel: "telemetry export",
  hooks: "hook event",
  transcript: "transcript line",
};

const CAUSES: Record<GapMeta["cause"], string> = {
  too_large: "over the size limit",
  dropped: "the database was locked, the disk was full or config.json was unreadable for too long",
  crashed: "the recorder failed on it",
  unsaved: "Reins stopped while the database could not be written",
  killed: "Reins was killed",
  unreadable: "its file was missing or could not be read",
};

export function gapMessage({ cause, channel, count, place }: GapMeta): string {
  if (count === 0) return `Some hook events and telemetry may be missing: ${CAUSES[cause]}.`;
  return `${plural(count, cause === "unreadable" ? "raw body" : NOUNS[channel])} not recorded${place ? ` (${place})` : ""}: ${CAUSES[cause]}.`;
}

export function readGap(meta: GapMeta): Reading[] {
  const { cause, channel, count, at, place, sessions, isInferred } = meta;
  const message = gapMessage(meta) + (isInferred ? " It may have been another session's." : "");
  const gap: Gap = { cause, channel, count, message, certainty: isInferred ? "inferred" : "reported" };
  return sessions.flatMap((session) =>
    readings({ harness: "unknown", session, channel, at }, `gap:${cause}:${place ?? at}`, [{ type: "gap", gap }]),
  );
}

/** In the order in which they opened. */
export function gapsOf(facts: FactOf<"gap">[], rounds: Round[]): Gap[] {
  return facts
    .toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0))
    .map(({ gap, at }) => ({
      ...gap,
      at,
      after: rounds.findLast((round) => inAgentLoop(round) && round.startedAt < (at ?? 0))?.id,
    }));
}
