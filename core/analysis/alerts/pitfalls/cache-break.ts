import type { Activity, Detection, Detector } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import { lostFromCache } from "../../../model/usage";
import { isCompaction, type MissCause } from "../../../session/context/cache-miss";
import { explainedMiss, needsComparing } from "../../../session/context/changes";
import { gistOf } from "../../../session/context/passages";
import { groupBy, sum } from "../../../util/collections";
import { formatCost, formatTokens } from "../../../util/format";
import { pairsOf, pieceName } from "./requests";

interface Break extends Pick<Detection, "advice" | "evidence" | "source"> {
  round: string;
  tokens: number;
  cost: number | null;
  estimated?: true;
  because: string;
  /** The request changed where it should only have grown. */
  isChange: boolean;
}

const UNCHANGED: Record<Exclude<MissCause["kind"], "differs" | "unknown">, Pick<Break, "because" | "advice">> = {
  model: { because: "the model changed", advice: "Each model has its own cache, so switch early or not at all." },
  expired: { because: "it had expired", advice: "After a long pause, a compaction or a new session may be cheaper." },
};

function missesIn(activity: Activity, tokens: number): [previous: Round, round: Round][] {
  return pairsOf(activity).filter(
    ([previous, round]) => lostFromCache(previous.usage, round.usage) >= tokens && !isCompaction(previous, round),
  );
}

function breakAt(activity: Activity, previous: Round, round: Round): Break | undefined {
  const miss = explainedMiss(activity.contexts, previous, round);
  if (!miss) return undefined;
  const { tokens, cost, estimated, cause } = miss;
  const figures = { round: round.id, tokens, cost, estimated };
  // Nobody can act on it, so it only counts towards the totals of waste.
  if (cause.kind === "unknown") return undefined;
  if (cause.kind !== "differs") return { ...figures, ...UNCHANGED[cause.kind], evidence: [], isChange: false };
  return {
    ...figures,
    because: `${pieceName(activity, cause.was)} changed`,
    advice: "Keep what changes out of the tools, the system prompt and earlier messages.",
    evidence: [
      { label: "Before", text: gistOf(cause.was) },
      { label: "After", text: cause.now ? gistOf(cause.now) : "(gone)" },
    ],
    source: cause.was.source,
    isChange: true,
  };
}

export const cacheBreak: Detector<"tokens" | "times"> = {
  family: "pitfall",
  kind: "cache-break",
  title: "Cache broken",
  description: "Cached input was paid for again, for a known cause. It is an alert where one part keeps changing.",
  thresholds: {
    tokens: { standard: 10_000, meaning: "Tokens lost from the cache in one request." },
    times: { standard: 2, meaning: "Breaks by one part of the request that make an alert." },
  },
  mayRaise: (activity, { tokens }) =>
    missesIn(activity, tokens).flatMap(([previous, round]) => (needsComparing(previous, round) ? round : [])),
  detect(activity, limits) {
    const breaks = missesIn(activity, limits.tokens).flatMap((pair) => breakAt(activity, ...pair) ?? []);
    return [...groupBy(breaks, ({ because }) => because)].flatMap(([because, alike]) => {
      const raising = alike[0]?.isChange ? alike[limits.times - 1] : undefined;
      const first = raising ?? alike[0];
      if (!first) return [];
      const times = alike.length > 1 ? ` ${alike.length} times` : "";
      const price =
        first.cost === null
          ? ""
          : ` (${formatCost(
              sum(alike, ({ cost }) => cost ?? 0),
              0,
              first.estimated,
            )} extra)`;
      return {
        key: because,
        level: raising ? "alert" : "note",
        message: `The cache missed${times}, for ${formatTokens(sum(alike, ({ tokens }) => tokens))} tokens${price}: ${because}.`,
        advice: first.advice,
        round: first.round,
        rounds: alike.map(({ round }) => round),
        evidence: first.evidence,
        source: first.source,
      };
    });
  },
};
