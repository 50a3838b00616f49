// A pitfall's trigger: the word command, output or path, and then a pattern between backticks.

import type { Problem } from "../../util/json-file";
import { globPattern, isPattern, type Pattern, regexPattern } from "./patterns";

export const TRIGGER_KINDS = ["command", "output", "path"] as const;
export type TriggerKind = (typeof TRIGGER_KINDS)[number];

export interface Trigger {
  on: TriggerKind;
  pattern: Pattern;
}

const WORDS: Record<TriggerKind, RegExp> = {
  command: /command|命令/i,
  output: /output|[输輸]出/i,
  path: /path|路[径徑]/i,
};
/** What may stand before a pattern. Anything else makes the line prose, which many files have under this label. */
const JOINT =
  /^(?:[\s,;，；、:：=*/或]|or\b|on\b|match(?:es)?\b|匹配|commands?|outputs?|paths?|命令|[输輸]出|路[径徑])*$/i;
const MAX_JOINT_CHARS = 40;

function kindIn(words: string): TriggerKind | undefined {
  return TRIGGER_KINDS.find((kind) => WORDS[kind].test(words));
}

/** Each code span with the words before it. A span ends at as many backticks as began it. */
function spansOf(text: string): { before: string; code: string }[] {
  const pieces = text.split(/(`+)/);
  const spans: { before: string; code: string }[] = [];
  for (let open = 1; open < pieces.length; ) {
    const close = pieces.indexOf(pieces[open] ?? "", open + 1);
    if (close < 0) break;
    const code = pieces.slice(open + 1, close).join("");
    spans.push({ before: pieces[open - 1] ?? "", code: code.replace(/^ (.+) $/, "$1") });
    open = close + 2;
  }
  return spans;
}

export function readTriggers(label: string, value: string, line: number): (Trigger | Problem)[] {
  const isJoint = (words: string): boolean => words.length <= MAX_JOINT_CHARS && JOINT.test(words);
  const found: (Trigger | Problem)[] = [];
  let on = kindIn(label);
  for (const { before, code } of spansOf(value)) {
    on = kindIn(before) ?? on;
    if (!on || !isJoint(before)) break;
    const pattern = (on === "path" ? globPattern : regexPattern)(code, line);
    found.push(isPattern(pattern) ? { on, pattern } : pattern);
  }
  if (found.length > 0 || value === "") return found;
  const looksMeant = kindIn(label) || /^(command|output|path|命令|[输輸]出|路[径徑])\s?[:：`]/i.test(value);
  return looksMeant ? [{ line, message: "Its pattern must stand between backticks." }] : [];
}

/** As a Markdown code span, whatever backticks it holds. */
export function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, pad] = ["`".repeat(longest + 1), /^[` ]|[` ]$/.test(text) ? " " : ""];
  return fence + pad + text + pad + fence;
}
