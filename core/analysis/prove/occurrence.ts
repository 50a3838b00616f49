// Finds a round in which the model did what is to be explained. On any other, an experiment has nothing to count.

import type { ToolCall } from "../../model/calls";
import type { Round } from "../../model/rounds";
import type { SessionContexts } from "../../session/context/session-contexts";
import { roundDetail } from "../../session/details";
import type { JsonObject } from "../../util/json";
import { baseName, escapeRegExp } from "../../util/text";
import { parseQuery, type Query } from "../why/query";
import { matchingResponses, parseExpectation } from "./matching";
import type { Occurrence, Question } from "./vocabulary";

/** Each needs its request rebuilt, so only the first and the last so many are looked at. */
const MAX_OPENED = 8;
const QUOTED = /`([^`]+)`|"([^"]+)"|“([^”]+)”|「([^」]+)」/g;
/** These say nothing of what a command does. */
const EMPTY_WORDS = new Set(["run", "exec", "cd", "echo", "for", "while", "do", "then", "if", "the", "and", "all"]);

export function recordedContent(contexts: SessionContexts, round: Round): JsonObject[] {
  const { output, calls } = roundDetail(round, contexts.load);
  const used = calls.map(({ input }, index) => ({ type: "tool_use", name: round.toolCalls[index]?.tool, input }));
  return [...output.map((block) => ({ ...block })), ...used];
}

/** Of each command in a call, the words before its first option or value. Of a path, its last part. */
function headsOf({ tool, target }: ToolCall): string[][] {
  const commands = target.split(/&&|[;|]/).map((command) => {
    const [first = "", ...rest] = command.trim().split(/\s+/, 4);
    const end = rest.findIndex((word) => !/^[a-z][\w:-]*$/.test(word));
    return [baseName(first), ...(end < 0 ? rest : rest.slice(0, end))];
  });
  // "Read" and "Write" are everyday words, where the name of a server's tool is not.
  return /_|[a-z][A-Z]/.test(tool) ? [[tool.split("__").at(-1) ?? tool], ...commands] : commands;
}

/** What the lines may be about, the likeliest first: what they quote, then the calls whose words they use. */
function expectationsFor(lines: string, rounds: Round[]): string[] {
  const quoted = [...lines.matchAll(QUOTED)]
    .map((match) => (match.slice(1).join("").split(/[<…]/, 1)[0] ?? "").trim())
    .filter((text) => text.length > 1)
    .sort((one, other) => other.length - one.length);
  const words = new Set(lines.toLowerCase().match(/[a-z](?:[\w.:-]*\w)?/g));
  const isUsed = (word: string): boolean => {
    const root = word.toLowerCase().replace(/\.\w+$/, "");
    const forms = [word.toLowerCase(), root, `${root}s`, `${root}ing`, `${root}${root.at(-1)}ing`];
    return !EMPTY_WORDS.has(root) && root.length > 1 && forms.some((form) => words.has(form));
  };
  const named = rounds
    .flatMap(({ toolCalls }) => toolCalls.flatMap(headsOf))
    .map((head) => ({ text: head.slice(0, head.findLastIndex(isUsed) + 1).join(" "), used: head.filter(isUsed) }))
    .filter(({ used }) => used.length > 0)
    .sort((one, other) => other.used.join("").length - one.used.join("").length);
  return [...new Set([...quoted, ...named.map(({ text }) => text)])].slice(0, MAX_OPENED).map(escapeRegExp);
}

/** A person may have pasted only a part of the rule. */
function linesWith(query: Query, contexts: SessionContexts, round: Round): string {
  const around = (text: string, from: number, to: number): string =>
    text.slice(text.lastIndexOf("\n", from) + 1, `${text}\n`.indexOf("\n", to));
  const { pieces } = contexts.of(round);
  return pieces
    .filter(({ source }) => source.kind !== "model" && source.kind !== "tool_result")
    .flatMap(({ text }) => query.matches(text).map(([from, to]) => around(text, from, to)))
    .join("\n");
}

/**
 * The first round of the thread that had the text, can be sent again, and whose response matches. In a later one, the
 * model's own earlier turns may keep the habit up. With no expression given, one is taken from the text.
 */
export function findOccurrence(
  { without: [given = ""], expect }: Question,
  contexts: SessionContexts,
  from: Round,
): Occurrence | undefined {
  const parsed = parseQuery(given);
  const query = "problem" in parsed ? undefined : parsed;
  const rounds = contexts.lane(from.thread);
  const sources = expect ? [expect] : query ? expectationsFor(linesWith(query, contexts, from) || given, rounds) : [];
  const responses = sources.length > 0 ? rounds.map((round) => recordedContent(contexts, round)) : [];
  const hadText = (round: Round): boolean => !query || linesWith(query, contexts, round) !== "";
  for (const source of sources) {
    const expectation = parseExpectation(source);
    if ("problem" in expectation) continue;
    const hits = matchingResponses(expectation, responses);
    const matching = rounds.filter((_round, index) => hits[index]);
    const opened = new Set([...matching.slice(0, MAX_OPENED), ...matching.slice(-MAX_OPENED)]);
    const withText = (canBeSent: boolean): Round | undefined =>
      [...opened].find((round) => (contexts.of(round).fidelity !== "partial") === canBeSent && hadText(round));
    const round = withText(true) ?? withText(false);
    if (round) return { round: round.id, expect: source, times: matching.length };
  }
  return undefined;
}
