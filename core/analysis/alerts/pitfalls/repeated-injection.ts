import { timeOf } from "../../../model/facts";
import type { Activity, Detection, Detector } from "../../../model/interfaces/detector";
import { inAgentLoop, type Round } from "../../../model/rounds";
import { MAIN_THREAD } from "../../../model/session";
import { countCopies, INJECTED } from "../../../session/context/copies";
import { gistOf, type Passage, passagesOf, substanceOf } from "../../../session/context/passages";
import { firstWith, type Stretch, stretchesOf } from "../../../session/context/stretches";
import { groupBy, sum } from "../../../util/collections";
import { digest } from "../../../util/digest";
import { formatTokens } from "../../../util/format";
import { CHARS_PER_TOKEN } from "../../../util/text";
import { lanesOf, pairsOf, pieceName } from "./requests";

/** Where no log shows the copies, a growing window is looked into so many times on its way to the threshold. */
const STEPS = 4;
/** A log's text has the client's tags and heading too, so the threshold may take this many times its copies. */
const WRAPPING = 3;

type Limits = Record<"copies" | "tokens", number>;

interface Repeat extends Pick<Detection, "key" | "rounds" | "evidence" | "source"> {
  name: string;
  copies: number;
  tokensEach: number;
}

function injectedTokens(round: Round | undefined): number {
  return sum(INJECTED, (kind) => round?.window[kind] ?? 0);
}

const enoughCopies = (tokensEach: number, { copies, tokens }: Limits): number =>
  Math.max(copies, Math.ceil(tokens / tokensEach) + 1);

/** The rounds that were the first to carry a copy which may be one too many. */
function loggedCopiesIn({ session, facts, earlier }: Activity, limits: Limits): Round[] {
  const later = facts.filter(({ at = -1 }) => at >= (earlier?.until ?? 0));
  return countCopies(later, new Map([[MAIN_THREAD, { ...earlier?.copies }]])).flatMap(
    ({ fact, characters, number }) => {
      const enough = enoughCopies(characters / CHARS_PER_TOKEN, limits);
      const carries = (round: Round): boolean =>
        round.thread === fact.thread && inAgentLoop(round) && round.startedAt + (round.durationMs ?? 0) > timeOf(fact);
      return (number >= enough && number <= WRAPPING * enough && session.rounds.find(carries)) || [];
    },
  );
}

/** The round adds to a kind of text of which the window holds enough for the other copies. */
function mayAddCopy(previous: Round, round: Round, limits: Limits): boolean {
  // Each round's figures are scaled to its own usage.
  const scale = (round.window.system_prompt ?? 1) / (previous.window.system_prompt || 1) || 1;
  const steps = (tokens: number): number => Math.floor((tokens / limits.tokens) * STEPS);
  return INJECTED.some((kind) => {
    const [before, after] = [(previous.window[kind] ?? 0) * scale, round.window[kind] ?? 0];
    return after >= Math.max(limits.tokens, (limits.copies - 1) * (after - before)) && steps(after) > steps(before);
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
  mayRaise: (activity, limits) => [
    ...loggedCopiesIn(activity, limits),
    ...pairsOf(activity).flatMap(([previous, round]) =>
      !round.channels.includes("transcript") && mayAddCopy(previous, round, limits) ? round : [],
    ),
  ],
  detect(activity, limits) {
    return lanesOf(activity)
      .flatMap(stretchesOf)
      .filter(({ rounds, last }) => injectedTokens(last) - injectedTokens(rounds[0]) >= limits.tokens / 2)
      .flatMap((stretch) => repeatsIn(activity, stretch))
      .flatMap(({ name, copies, tokensEach, rounds, ...repeat }) => {
        const round = rounds[enoughCopies(tokensEach, limits) - 1];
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
