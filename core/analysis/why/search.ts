// What the search over all sessions gives, and the steps of a replay that a text in its index belongs to.

import { type Fact, timeOf } from "../../model/facts";
import type { Session, Turn } from "../../model/session";
import type { Excerpt } from "./query";

export type Step = { turn: string } | { round: string };

export interface SearchHit extends Excerpt {
  kind: "prompt" | "answer" | "call";
  tool?: string;
  step?: Step;
}

export interface FoundSession {
  session: string;
  title: string;
  project: string | null;
  startedAt: number;
  /** Where its title has the text. */
  inTitle?: Excerpt["match"];
  /** Prompts first. */
  hits: SearchHit[];
  hasMore: boolean;
}

/** A line of a harness file, as the latest session that had it saw it. */
export interface FoundLine extends Excerpt {
  path: string;
  line: number;
  session: string;
}

export interface SearchResults {
  /** Those whose title or prompts have the text, the latest first. */
  asked: FoundSession[];
  instructions: FoundLine[];
  /** Those that have it only in answers or calls. */
  others: FoundSession[];
  hasMoreSessions: boolean;
  hasMoreInstructions: boolean;
  /** Some sessions are still to be read, and were not searched. */
  isPartial?: boolean;
}

export interface SearchReach {
  /** How many sessions, and how many files. */
  limit: number;
  /** The sessions whose hits are all wanted. */
  unfolded: string[];
}

export const SEARCH_PAGE = 6;

/**
 * The index has a text once for each session, so a prompt stands for every turn that repeats it. Prompts that start
 * alike may go on differently, which `holds` tells.
 */
export function stepsOf(fact: Fact, { rounds, turns }: Session, holds: (turn: Turn) => boolean): Step[] {
  const prompt = fact.type === "prompt" ? fact.prompt : fact.type === "request" ? fact.opens : undefined;
  const opened = turns.filter((turn) => prompt && turn.prompt === prompt.preview && holds(turn));
  if (opened.length > 0) return opened.map(({ id }) => ({ turn: id }));
  const own = rounds.find(({ id, toolCalls, text, marks }) => {
    if (fact.type === "output") return id === (fact.ids.request ?? fact.ids.message);
    if (fact.type === "answer") return text === fact.preview;
    if (fact.type === "call") return toolCalls.some((call) => call.id === fact.call);
    if (fact.type !== "prompt") return false;
    return toolCalls.some((call) => call.id === fact.call) || marks.some((mark) => mark.text === fact.content);
  });
  const round = own ?? rounds.find(({ startedAt }) => startedAt >= timeOf(fact)) ?? rounds.at(-1);
  return round ? [{ round: round.id }] : [];
}
