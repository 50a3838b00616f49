// A pitfall's trigger: the word command, output or path, and then a pattern between backticks.

import type { CompiledCheck } from "../../rules/evaluator/patterns";
import type { Problem } from "../../util/json-file";
import { globPattern, isPattern, type Pattern, regexPattern } from "./patterns";

export const TRIGGER_KINDS = ["command", "output", "path"] as const;
export type TriggerKind = (typeof TRIGGER_KINDS)[number];

export interface Trigger {
  on: TriggerKind;
  pattern: Pattern;
}

export function triggerCheck({ on, pattern }: Trigger): CompiledCheck {
  return on === "path"
    ? { kind: "never-edit", files: [pattern], skippedFiles: [] }
    : { kind: "never-match", on, pattern };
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

export const FIELDS = ["symptom", "cause", "rightWay", "related", "trigger"] as const;
export type Field = (typeof FIELDS)[number];

const LABELS: Record<Field, RegExp> = {
  symptom: /^(symptoms?|problem|issue|what happen(s|ed)|[现現]象|症[状狀]|表[现現]|问题(描述|现象)?|問題)$/,
  cause: /^((root )?causes?|why( it happens)?|reason|根因|真因|(根本)?原因|原因分析)$/,
  rightWay:
    /^((the )?(right|correct) (way|approach)|fix|solution|workaround|(do )?instead|resolution|prevention|正[确確][做作写]法|解[决決](方[案法]|办法)?|解法|修[复復](方[案法])?|[对対對]策|规避)$/,
  related:
    /^(related( (lint )?rules?| lint( id)?)?|(lint )?rules?( id)?|lint( id)?|see( also)?|refs?|(关联|關聯|相关|相關) ?(规则|規則|lint( ?规则)?)?|规则)$/,
  trigger:
    /^(triggers?( on)?|(触发|觸發)(器|条件|條件)?) ?[(（]?(command|output|path|命令|输出|輸出|路径|路徑)?[)）]?$/,
};

const MARKER = /^[\s>]*(?:[-*+•]\s+(?:\[[ x]\]\s+)?|\d{1,3}[.)]\s+)?/;
const MAX_LABEL_CHARS = 60;
const SPELLINGS = [
  /^\|([^|]+)\|/,
  /^[^\p{L}\p{N}*_`]{0,4}(?:\*\*|__)([^*_]+)(?:\*\*|__)\s{0,3}[:：—–-]?/u,
  /^([^:：`]+)[:：][*_]?/,
];

export interface LabelledLine {
  field: Field;
  label: string;
  /** The line up to its value, which shows how the file spells its labels. */
  lead: string;
  value: string;
}

export function fieldNamed(label: string): Field | undefined {
  const bare = label
    .slice(0, MAX_LABEL_CHARS)
    .toLowerCase()
    .replace(/[^\p{L}\s()（）/]/gu, " ")
    .replace(/\s+/g, " ")
    .trim();
  // A label may come with its translation, as in `现象 (Symptom)`.
  const names = [bare, ...bare.split(/[(（/]/, 1).map((name) => name.trim())];
  return FIELDS.find((field) => names.some((name) => LABELS[field].test(name)));
}

export function withoutMarker(line: string): string {
  return line.replace(MARKER, "");
}

/** `field` is left out where the line has a label that means nothing to Reins. */
export function labelOf(line: string): (Omit<LabelledLine, "field"> & { field?: Field }) | undefined {
  const text = withoutMarker(line);
  const found = SPELLINGS.flatMap((spelling) => {
    const [start, label] = text.slice(0, MAX_LABEL_CHARS).match(spelling) ?? [];
    if (start === undefined || label === undefined) return [];
    const rest = text.slice(start.length).trimStart();
    const value = text.startsWith("|") ? rest.trimEnd().replace(/\|$/, "").replaceAll("\\|", "|") : rest;
    return { field: fieldNamed(label), label, lead: line.slice(0, line.length - rest.length), value: value.trim() };
  });
  return found.find(({ field }) => field) ?? (/^(\*\*|__|\|)/.test(text) ? found[0] : undefined);
}
