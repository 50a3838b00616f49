// Each instruction file with a gutter that says how its rules fared.

import {
  breachCauses,
  enforcedSentence,
  fileSentence,
  gutterOf,
  leftOutSentences,
  periodSentences,
  sizeOf,
  trialSentence,
  UNTOUCHED_NOTE,
  untouchedSections,
} from "../../core/analysis/rules/wording";
import type { Rule, RuleFile, RuleSection, Rules, RuleTrial } from "../../core/model/rules";
import { formatPeriod } from "../../core/util/days";
import { plural, shortId } from "../../core/util/format";
import { baseName, preview } from "../../core/util/text";
import { harmless, paint, type Style } from "./terminal";

const BAR = 7;
const GUTTER = 20;
const TEXT = 110;
const STYLES: Record<Rule["status"], Style> = {
  broken: "yellow",
  never_broken: "green",
  unknown: "dim",
  never_applied: "dim",
  unchecked: "dim",
};

function row(line: number | "", gutter: string, text: string, style: Style): string {
  return `${String(line).padStart(5)} │ ${paint(style, gutter.padEnd(GUTTER))} │ ${text}`;
}

function ruleRows(rule: Rule): string[] {
  const { line, kept, broken, unknown, status, text, examples, unknownExamples } = rule;
  const full = Math.min(BAR - 1, Math.round((BAR * kept) / (kept + broken)));
  const bar = status === "broken" && unknown === 0 ? `${"▇".repeat(full).padEnd(BAR, "▁")} ` : "";
  const last = [...examples, ...unknownExamples]
    .slice(0, 1)
    .map((own) => `Last, in session ${shortId(own.session)}: ${preview(own.text, TEXT)}`);
  const history = [...periodSentences(rule), breachCauses(rule) ?? []];
  const notes = [
    enforcedSentence(rule) ?? [],
    ...history,
    ...(unknown > 0 ? leftOutSentences(rule) : []),
    ...last,
  ].flat();
  return [
    row(line, bar + gutterOf(rule), harmless(preview(text, TEXT)), STYLES[status]),
    ...notes.map((note) => row("", "", paint("dim", harmless(note)), "dim")),
  ];
}

function sectionRow(section: RuleSection): string {
  return row(section.line, "never touched", harmless(`# ${preview(section.title, 60)} (${sizeOf(section)})`), "dim");
}

function fileLines(file: RuleFile, rules: Rule[], all: boolean): string[] {
  const checked = rules.filter(({ check }) => check);
  const rows = [
    ...untouchedSections(file).map((section) => ({ line: section.line, lines: [sectionRow(section)] })),
    ...(all ? rules : checked).map((rule) => ({ line: rule.line, lines: ruleRows(rule) })),
  ];
  const body = rows.sort((a, b) => a.line - b.line).flatMap(({ lines }) => lines);
  return ["", `${paint("bold", harmless(file.path))} · ${fileSentence(file, rules)}`, ...body];
}

export function rulesLines({ project, sessions, from, to, files, rules }: Rules, all: boolean): string[] {
  if (files.length === 0) return [`${harmless(project)} has no instruction files.`];
  const span = from && to ? `${plural(sessions, "session")}, ${formatPeriod({ from, to })}` : "no sessions on record";
  const ofFile = ({ path }: RuleFile): Rule[] => rules.filter((rule) => rule.path === path);
  const unchecked = all ? 0 : rules.filter(({ check }) => !check).length;
  const hasUntouched = files.some(({ sections }) => sections.some(({ isUntouched }) => isUntouched));
  const notes = [
    hasUntouched && UNTOUCHED_NOTE,
    unchecked > 0 &&
      `No check yet: ${plural(unchecked, "rule")}. --all lists them, and reins.json can give them checks.`,
  ].flatMap((note) => note || []);
  return [
    `${harmless(baseName(project))} · ${span}`,
    ...files.flatMap((file) => fileLines(file, ofFile(file), all)),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

export function trialLines(trial: RuleTrial): string[] {
  const examples = Object.entries({ Broken: trial.brokenExamples, Kept: trial.keptExamples }).flatMap(([title, own]) =>
    own.map(({ session, round, text }) => `${title} in session ${shortId(session)}, round ${round}: ${text}`),
  );
  return [trialSentence(trial), ...periodSentences(trial), ...examples].map(harmless);
}
