// Finds the step of a replay that a prompt, an answer or a tool call in the search index belongs to.

import type { Fact } from "../../model/facts";
import type { Session } from "../../model/vocabulary";
import type { Excerpt } from "./query";
import type { TextKind } from "./searchable";

export interface SearchResult extends Excerpt {
  kind: Exclude<TextKind, "given" | "file"> | "session";
  session: string;
  title: string;
  project: string | null;
  startedAt: number;
  tool?: string;
  step?: { turn: string } | { round: string };
}

export function stepOf(fact: Fact, { rounds, turns }: Session): SearchResult["step"] {
  const prompt = fact.type === "prompt" ? fact.prompt : fact.type === "request" ? fact.opens : undefined;
  const turn = prompt && turns.find((turn) => turn.prompt === prompt.preview);
  if (turn) return { turn: turn.id };
  const round = rounds.find(({ id, toolCalls, text }) => {
    if (fact.type === "call") return toolCalls.some((call) => call.id === fact.call);
    if (fact.type === "output") return id === (fact.ids.request ?? fact.ids.message);
    return fact.type === "answer" && text === fact.preview;
  });
  return round && { round: round.id };
}
