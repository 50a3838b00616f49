// A lesson as an entry in `pitfalls.md`, laid out as the file's own entries are.

import { maxBy } from "../../../util/collections";
import { appendLines } from "../../../util/file-edits";
import { type Pitfall, readPitfalls } from "../pitfalls";
import { codeSpan, FIELDS, type Field, labelOf, type TriggerKind } from "../triggers";
import type { Language } from "./standard-lessons";
import { languageOf, markdownText, type Wording } from "./wording";

export interface PitfallDraft extends Wording {
  trigger?: { on: TriggerKind; pattern: string };
  /** A lint rule's id. */
  related?: string;
}

const NAMES: Record<Language, Record<Field | TriggerKind, string>> = {
  en: {
    symptom: "Symptom",
    cause: "Cause",
    rightWay: "Right way",
    related: "Related",
    trigger: "Trigger",
    command: "command",
    output: "output",
    path: "path",
  },
  zh: {
    symptom: "现象",
    cause: "根因",
    rightWay: "正确做法",
    related: "关联",
    trigger: "触发",
    command: "命令",
    output: "输出",
    path: "路径",
  },
};
const NUMBERED = /^(\D{0,8}?)(\d{1,4})([.、:：)] ?(?!\d)| )/;

function labelIn(lead: string): string | undefined {
  return (lead.startsWith("#") ? lead : labelOf(lead)?.label)?.replace(/[#*_:：]/g, "").trim();
}

/** What stands before a field's text: as in the latest entry that has the field, or else modelled on another field. */
function leadOf(field: Field, entries: Pitfall[], language: Language): string {
  const model = maxBy(entries.toReversed(), ({ fields }) => Math.min(Object.keys(fields).length, 3));
  const name = NAMES[language][field];
  const pattern = Object.values(model?.fields ?? {})[0]?.lead;
  const patternLabel = pattern && labelIn(pattern);
  if (!pattern || !patternLabel) return language === "zh" ? `- **${name}**：` : `- **${name}**: `;
  const own = entries.findLast(({ fields }) => fields[field])?.fields[field]?.lead;
  const label = own && labelIn(own);
  // A trigger's label may name its kind, which need not be this one's.
  const isUsable = label && !(field === "trigger" && /command|output|path|命令|[输輸]出|路[径徑]/i.test(label));
  return pattern
    .replace(patternLabel, () => (isUsable ? label : name))
    .replace(/[:*_]$/, (end) => (language === "zh" ? end : `${end} `));
}

function headingOf(title: string, before: string, last: Pitfall | undefined): string {
  const [, prefix = "", digits, after = ""] = last?.title.match(NUMBERED) ?? [];
  const number = digits === undefined ? "" : prefix + String(Number(digits) + 1).padStart(digits.length, "0") + after;
  const lines = before.split(/\r\n?|\n/);
  const above = last ? lines.slice(0, last.line - 1).findLast((line) => line.trim() !== "") : undefined;
  const rule = above?.trim() === "---" && !before.trimEnd().endsWith("---") ? "---\n\n" : "";
  const gap = last && lines[last.line]?.trim() ? "\n" : "\n\n";
  return `${rule}${"#".repeat(last?.depth ?? 2)} ${number}${markdownText(title)}${gap}`;
}

export function pitfallsLanguage(source: string): Language {
  const leads = readPitfalls(source).entries.flatMap(({ fields }) => Object.values(fields).map(({ lead }) => lead));
  return languageOf(leads.length > 0 ? leads.join("") : source);
}

export function withPitfall(before: string, draft: PitfallDraft): string {
  const { entries } = readPitfalls(before);
  const language = pitfallsLanguage(before);
  const { trigger, related } = draft;
  const values: Record<Field, string | undefined> = {
    symptom: markdownText(draft.symptom),
    cause: markdownText(draft.cause),
    rightWay: markdownText(draft.rightWay),
    related: related && codeSpan(related),
    trigger: trigger && `${NAMES[language][trigger.on]} ${codeSpan(trigger.pattern)}`,
  };
  const style = leadOf("symptom", entries, language).trimStart();
  const isTable = style.startsWith("|");
  const rows = FIELDS.flatMap((field) => {
    const [lead, value] = [leadOf(field, entries, language).trimStart(), values[field]];
    if (value === undefined) return [];
    if (isTable) return `${lead}${field === "trigger" || field === "related" ? value.replaceAll("|", "\\|") : value} |`;
    // Under a heading the text starts a line, where it could open a list or a heading.
    return lead + (lead.endsWith("\n") ? value.replace(/^(\d*)([#+=.)-])/, "$1\\$2") : value);
  });
  const body = isTable
    ? ["| | |", "|---|---|", ...rows].join("\n")
    : rows.join(/^([-*+]|\d+\.) /.test(style) ? "\n" : "\n\n");
  const last = entries.findLast(({ fields }) => Object.keys(fields).length > 0) ?? entries.at(-1);
  const opening = before.trim() === "" ? "# Pitfalls\n\n" : "";
  return appendLines(before, opening + headingOf(draft.title, before, last) + body, 2);
}

export function withoutNumber(title: string): string {
  return title.replace(NUMBERED, "");
}
