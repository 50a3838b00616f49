// An agent that asks Reins about a text repeats it, and so does the answer. Neither is where the text came from.

import type { Piece } from "../../model/context";

/** Opens every answer of `reins mcp`, whatever name the user gave the server. */
export const ANSWER_MARK = "[Reins]";

const TOOLS = "(?:sessions|replay|context|why|blame|decisions|alerts|gc)";
const OF_REINS = new RegExp(`reins[_.:/-]{1,2}${TOOLS}$`, "i");
const OF_ANY_SERVER = new RegExp(`(?:^|[_.:/-])${TOOLS}$`);
const IN_A_SCRIPT = new RegExp(`__${TOOLS}\\(`);

/** The mark alone is not enough, or a file or a web page could hide behind it. */
export function withoutOwnAnswers(pieces: Piece[]): Piece[] {
  const results = pieces.filter(({ source }) => source.kind === "tool_result");
  const marked = new Set(results.filter(({ text }) => text.includes(ANSWER_MARK)).map(({ call }) => call));
  const isOwnCall = ({ action, call, label = "", text }: Piece): boolean =>
    action?.kind === "other" &&
    (OF_REINS.test(label) || (marked.has(call) && (OF_ANY_SERVER.test(label) || IN_A_SCRIPT.test(text))));
  const own = new Set(pieces.filter(isOwnCall).flatMap(({ call }) => call ?? []));
  return pieces.filter(
    ({ call, source }) => !call || !own.has(call) || (source.kind !== "model" && source.kind !== "tool_result"),
  );
}
