import type { Activity, Detection, Detector } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import type { SourceKind } from "../../../model/sources";
import { gistOf, type Passage, passagesOf, substanceOf } from "../../../session/context/passages";
import { firstWith, type Stretch, stretchesOf } from "../../../session/context/stretches";
import { groupBy, sum } from "../../../util/collections";
import { digest } from "../../../util/digest";
import { formatTokens } from "../../../util/format";
import { CHARS_PER_TOKEN } from "../../../util/text";
import { lanesOf, pairsOf, pieceName } from "./requests";

const INJECTED: SourceKind[] = ["instructions", "memory", "skill", "hook"];
/** Short copies are counted only so many times on their way to the threshold. */
const STEPS = 8;

interface Repeat extends Pick<Detection, "key" | "rounds" | "evidence" | "source"> {
  name: string;
  copies: number;
  tokensEach: number;
}

function injectedTokens(round: Round | undefined): number {
  return sum(INJECTED, (kind) => round?.window[kind] ?? 0);
}

/** The round adds to a kind of text of which the window holds enough for the other copies. */
function mayAddCopy(previous: Round, round: Round, limits: Record<"copies" | "tokens", number>): boolean {
  const steps = (tokens: number): number => Math.floor((tokens / limits.tokens) * STEPS);
  return INJECTED.some((kind) => {
    const [before, after] = [previous.window[kind] ?? 0, round.window[kind] ?? 0];
    const least = Math.max(limits.tokens / 2, (limits.copies - 1) * (after - before));
    return after >= least && steps(after) > steps(before);
  });
}

function repeatsIn(activity: Activity, stretch: Stretch): Repeat[] {
  const injected = passagesOf(activity.contexts().of(stretch.last).pieces).filter(({ source }) =>
    INJECTED.includes(source.kind),
  );
  return [...groupBy<string, Passage>(injected, substanceOf)].flatMap(([text, copies]) => {
    const [first, second] = copies;
    if (!first || !second) return [];
    return {
      key: `${stretch.rounds[0]?.id}:${digest(text)}`,
      name: pieceName(activity, first),
      copies: copies.length,
      tokensEach: text.length / CHARS_PER_TOKEN,
      rounds: copies.map((copy) => firstWith(copy, stretch).id),
      evidence: [{ label: "It says", text: gistOf(first) }],
      source: first.source,
    };
  });
}

export const repeatedInjection: Detector<"copies" | "tokens"> = {
  family: "pitfall",
  kind: "repeated-injection",
  title: "Same text injected again",
  description: "One instruction, skill or hook output is in the window many times over.",
  thresholds: {
    copies: { standard: 4, meaning: "Copies in one request." },
    tokens: { standard: 4000, meaning: "Estimated tokens of all copies but the first." },
  },
  mayRaise: (activity, limits) =>
    pairsOf(activity).flatMap(([previous, round]) => (mayAddCopy(previous, round, limits) ? round : [])),
  detect(activity, limits) {
    return lanesOf(activity)
      .flatMap(stretchesOf)
      .filter(({ rounds, last }) => injectedTokens(last) - injectedTokens(rounds[0]) >= limits.tokens / 2)
      .flatMap((stretch) => repeatsIn(activity, stretch))
      .flatMap(({ name, copies, tokensEach, rounds, ...repeat }) => {
        const round = rounds[Math.max(limits.copies, Math.ceil(limits.tokens / tokensEach) + 1) - 1];
        if (!round) return [];
        return {
          ...repeat,
          level: "alert",
          message: `The window holds ${name} ${copies} times, which wastes about ${formatTokens((copies - 1) * tokensEach)} tokens in every request.`,
          advice: "Send it once in a session, or shorten it to a pointer at a file.",
          round,
          rounds: [...new Set(rounds)],
        };
      });
  },
};
