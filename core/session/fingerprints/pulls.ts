// The pull request that a call opened. An address counts only where the call asked for a new one.

import type { Action } from "../../model/actions";
import type { CallFingerprint } from "../../model/fingerprints";
import { shellSteps } from "../../util/shell-steps";

const OPENING_COMMAND = /(?:^| )(?:gh pr|glab mr) (?:create|new)$/;
const OPENING_TOOL = /create_(?:pull|merge)_request$/;
/** On a line of its own, or as a field of JSON. */
const ADDRESS =
  /(?:^ {0,4}|url": ?")(https:\/\/[\w.:-]{1,200}\/[\w./-]{1,300}\/(?:pull|merge_requests)\/\d{1,9})(?:"|\s*$)/m;

export function pullAskedFor(tool: string, action: Action): CallFingerprint["pull"] {
  if (action.kind === "other")
    return OPENING_TOOL.test(tool) ? { title: action.fields.find(({ name }) => name === "title")?.value } : undefined;
  if (action.kind !== "shell" || !/ [pm]r /.test(action.command)) return undefined;
  const words = shellSteps(action.command).find(({ words: own }) =>
    [3, 4].some((end) => OPENING_COMMAND.test(own.slice(0, end).join(" "))),
  )?.words;
  return words && { title: words.find((_word, index) => /^(?:-t|--title)$/.test(words[index - 1] ?? "")) };
}

export function pullAddressIn(output: string): string | undefined {
  return output.includes("/pull/") || output.includes("/merge_requests/") ? output.match(ADDRESS)?.[1] : undefined;
}
