import type { ToolCall } from "../../model/vocabulary";
import { baseName, escapeRegExp } from "../../util/text";

/** A start for what to count. A model seldom repeats a call to the letter, so it names only the command or the file. */
export function likelyExpectation({ tool, target }: Pick<ToolCall, "tool" | "target">): string {
  const [first = "", second = ""] = target.replace(/^cd \S+ && |\S*….*/g, "").split(/\s+/);
  const words = /^[a-z][\w:-]*$/.test(second) ? `${first} ${second}` : baseName(first);
  return escapeRegExp(words || tool);
}
