// Each instruction file with a gutter that says how its rules fared.

import { breachCauses, enforcedSentence, gutterOf, periodSentences } from "../../core/analysis/rules/wording";
import type { Rule, RuleFile, RuleSection, Rules } from "../../core/model/rules";
import { formatPeriod } from "../../core/util/days";
import { formatCost, formatTokens, plural, shortId } from "../../core/util/format";
import { baseName, preview } from "../../core/util/text";
import { harmless, paint, type Style } from "./terminal";

const BAR = 7;
const GUTTER = 20;
const TEXT = 110;
const STYLES: Record<Rule["status"], Style> = {
  broken: "yellow",
  never_broken: "green",
  never_applied: "dim",
  unchecked: "dim",
};

function about(cost: number): string {
  return formatCost(cost).replace(/^\$/, "about $");
}

function row(line: number | "", gutter: string, text: string, style: Style): string {
  return `${String(line).padStart(5)} │ ${paint(style, gutter.padEnd(GUTTER))} │ ${text}`;
}

function ruleRows(rule: Rule): string[] {
  const { line, kept, broken, status, text, examples } = rule;
  const full = Math.min(BAR - 1, Math.round((BAR * kept) / (kept + broken)));
  const bar = status === "broken" ? `${"▇".repeat(full).padEnd(BAR, "▁")} ` : "";
  const last = examples
    .slice(0, 1)
    .map((own) => `Last, in session ${shortId(own.session)}: ${preview(own.text, TEXT)}`);
  const notes = [enforcedSentence(rule) ?? [], ...periodSentences(rule), breachCauses(rule) ?? [], ...last].flat();
  return [
    row(line, bar + gutterOf(rule), harmless(preview(text, TEXT)), STYLES[status]),
    ...notes.map((note) => row("", "", paint("dim", harmless(note)), "dim")),
  ];
}

function sectionRow({ line, title, tokens, cost }: RuleSection): string {
  const text = `# ${preview(title, 60)} (${formatTokens(tokens)} tokens, ${about(cost)})`;
  return row(line, "never touched", harmless(text), "dim");
}

function fileLines({ path, tokens, cost, requests, sections }: RuleFile, rules: Rule[], all: boolean): string[] {
  const checked = rules.filter(({ check }) => check);
  const sent = requests > 0 ? ` in ${plural(requests, "request")}, ${about(cost)}` : "";
  const head = `${formatTokens(tokens)} tokens${sent} · ${checked.length} of ${plural(rules.length, "rule")} checked`;
  const untouched = sections.filter(({ isUntouched }) => isUntouched);
  const outermost = untouched.filter(({ line }) => !untouched.some((own) => own.line < line && own.endLine >= line));
  const rows = [
    ...outermost.map((section) => ({ line: section.line, lines: [sectionRow(section)] })),
    ...(all ? rules : checked).map((rule) => ({ line: rule.line, lines: ruleRows(rule) })),
  ];
  const body = rows.sort((a, b) => a.line - b.line).flatMap(({ lines }) => lines);
  return ["", `${paint("bold", harmless(path))} · ${head}`, ...body];
}

export function rulesLines({ project, sessions, from, to, files, rules }: Rules, all: boolean): string[] {
  if (files.length === 0) return [`${harmless(project)} has no instruction files.`];
  const span = from && to ? `${plural(sessions, "session")}, ${formatPeriod({ from, to })}` : "no sessions on record";
  const ofFile = ({ path }: RuleFile): Rule[] => rules.filter((rule) => rule.path === path);
  const unchecked = all ? 0 : rules.filter(({ check }) => !check).length;
  const hasUntouched = files.some(({ sections }) => sections.some(({ isUntouched }) => isUntouched));
  const notes = [
    hasUntouched && "No session ran or touched what a never touched section names. It could be a skill or a path rule.",
    unchecked > 0 &&
      `No check yet: ${plural(unchecked, "rule")}. --all lists them, and reins.json can give them checks.`,
  ].flatMap((note) => note || []);
  return [
    `${harmless(baseName(project))} · ${span}`,
    ...files.flatMap((file) => fileLines(file, ofFile(file), all)),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}
