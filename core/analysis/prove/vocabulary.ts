// What an experiment asks and finds. The command's JSON and the dashboard both have these shapes.

import type { ToolCall } from "../../model/calls";
import type { Source } from "../../model/sources";
import type { Usage } from "../../model/usage";
import { baseName, escapeRegExp } from "../../util/text";

export const DEFAULT_SAMPLES = 10;
const MAX_SAMPLES = 200;

/** With nothing to leave out, it asks for a search. */
export interface Question {
  round: string;
  without: string[];
  withoutSource: string[];
  replace?: string;
  expect: string;
  samples: number;
  maxUsd?: number;
}

export function isSearch({ without, withoutSource }: Question): boolean {
  return without.length + withoutSource.length === 0;
}

export interface Tally {
  hits: number;
  samples: number;
}

export type Verdict = "cause" | "no_effect_seen" | "not_reproduced" | "inconclusive";

export interface Comparison {
  with: Tally;
  without: Tally;
  /** Each holds its arm's true share with 95% confidence. */
  intervals: Record<"with" | "without", [low: number, high: number]>;
  /** Of Fisher's exact test, two-sided. */
  p: number;
  /** Set where the test shows that the change makes a match less or more likely. */
  effect?: "less" | "more";
  verdict: Verdict;
}

/** A line of a request. `source.line` is its own. */
export interface Line {
  text: string;
  source: Source;
  label?: string;
}

/** Lines without which the behaviour stops. Where there are several, any one of them is enough to keep it up. */
export interface Cause<Item = Line> extends Comparison {
  lines: Item[];
}

/** One call. Only one with `isHit` is a sample. */
export interface Trial {
  /** Its place in `arms`. */
  arm: number;
  isHit?: boolean;
  error?: string;
  /** Blocks, in the Messages shape. */
  content?: unknown[];
  usage?: Usage;
}

export interface Stop {
  reason: "cancelled" | "budget" | "failed";
  message: string;
}

/** Why a running experiment is not moving. */
export type Wait =
  | { kind: "silence"; upstream: string; silentMs: number }
  | { kind: "retry"; error: string; inMs: number; attempt: number; attempts: number };

export interface Experiment extends Comparison {
  id: string;
  at: number;
  session: string;
  question: Question;
  model: string;
  isCostEstimated?: true;
  upstream: string;
  answer: string;
  causes: Cause[];
  /** Each form of the request that was sent, by how many lines it lacked. */
  arms: (Tally & { removed: number })[];
  trials: Trial[];
  /** US dollars at list price. Null where the model has no known price. */
  cost: number | null;
  stopped?: Stop;
  /** Why it is not in the database. */
  unsaved?: string;
  notes: string[];
}

/** What is shown before anything is sent. */
export interface Plan {
  project: string | null;
  model: string;
  /** Left out where Reins has no address that it may use. */
  upstream?: string;
  /** Why that address is only a guess. */
  doubt?: string;
  /** The lines to be left out. A search has none yet. */
  lines: Line[];
  calls: number;
  /** US dollars, if the provider caches as usual and if it caches nothing. Null where the price is not known. */
  cost: { cached: number; uncached: number } | null;
  estimate: string;
  notes: string[];
  /** Why it cannot be run from here. */
  obstacle?: string;
}

export function questionProblem(question: Question): string | undefined {
  const { without, withoutSource, replace, samples, maxUsd } = question;
  if ([...without, ...withoutSource].some((given) => given.trim() === ""))
    return "The text or source to leave out is empty.";
  if (replace !== undefined && isSearch(question)) return "A rewording needs a text or a source to replace.";
  if (!Number.isInteger(samples) || samples < 1 || samples > MAX_SAMPLES) return `Take 1 to ${MAX_SAMPLES} samples.`;
  return maxUsd === undefined || (maxUsd > 0 && maxUsd < Infinity)
    ? undefined
    : "The budget is a number of dollars above 0.";
}

/** A start for what to count. A model seldom repeats a call to the letter, so it names only the command or the file. */
export function likelyExpectation({ tool, target }: Pick<ToolCall, "tool" | "target">): string {
  const [first = "", second = ""] = target.replace(/^cd \S+ && |\S*….*/g, "").split(/\s+/);
  const words = /^[a-z][\w:-]*$/.test(second) ? `${first} ${second}` : baseName(first);
  return escapeRegExp(words || tool);
}

// What the dashboard's pages ask its process about experiments. Each answer is a line of JSON.

export const PROVE_ROUTE = "/api/prove";

/** Only with the digest of a plan is anything sent. `seek` moves the question to a round in which it happened. */
export type ProveRequest = Question & { digest?: string; stop?: boolean; seek?: boolean };

/** A round whose response matches an expression, as those of `times` rounds in its thread do. */
export interface Occurrence {
  round: string;
  expect: string;
  times: number;
}

export interface ProveAnswer {
  problem?: string;
  /** The rounds of the same thread, any of which may be tested, each with an expression for what it did. */
  rounds?: { id: string; title: string; expect: string }[];
  earlier?: Pick<Experiment, "id" | "at" | "answer" | "question" | "stopped">[];
  /** What `seek` found. The rest of the answer is then about that. */
  occurrence?: Occurrence;
  /** `command` asks the same in a terminal. */
  plan?: Plan & { digest: string; command: string };
  /** Without its responses. */
  soFar?: Experiment;
  wait?: Wait;
  result?: Experiment;
}
