// The labelled lines of a pitfall, as people write them: `- **Cause**: …`, `**根因：**…`, `| Fix | … |`.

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
