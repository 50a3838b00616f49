// Whether a response did the thing. It is only ever read: no call in it is run.

import { inputText } from "../../model/actions";
import { type JsonObject, object, text } from "../../util/json";
import { errorMessage } from "../../util/text";
import { inTime } from "../lessons/patterns";

const MATCH_MS = 1000;

/** JavaScript's syntax, which has no way of its own to ignore case from within. */
export function parseExpectation(source: string): RegExp | { problem: string } {
  const pattern = source.replace(/^\(\?i\)/, "");
  if (pattern.trim() === "") return { problem: "Say what to count, as a regular expression." };
  try {
    return new RegExp(pattern, pattern === source ? "m" : "mi");
  } catch (error) {
    return { problem: `${errorMessage(error)}.` };
  }
}

/** A call is offered as it is read, as it is written, and value by value. Thinking is not an action. */
function textsOf(block: JsonObject): string[] {
  if (block.type === "text") return [text(block.text) ?? ""];
  if (block.type !== "tool_use") return [];
  const values = typeof block.input === "string" ? [block.input] : Object.values(object(block.input));
  return [
    `${block.name}\n${inputText(block.input)}`,
    `${block.name} ${JSON.stringify(block.input)}`,
    ...values.flatMap((value) => text(value) ?? []),
  ];
}

/** Undefined where the expression ran out of time. */
export function isMatch(expectation: RegExp, content: JsonObject[]): boolean | undefined {
  const texts = content.flatMap(textsOf);
  return inTime(MATCH_MS, () => texts.some((own) => expectation.test(own)));
}

/** Whether each response matches. None does where the expression ran out of time. */
export function matchingResponses(expectation: RegExp, responses: JsonObject[][]): boolean[] {
  const texts = responses.map((content) => content.flatMap(textsOf));
  return inTime(MATCH_MS, () => texts.map((all) => all.some((own) => expectation.test(own)))) ?? [];
}
