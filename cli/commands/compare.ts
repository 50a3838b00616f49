import { blocksOf, howItDiffers, isOfFile, sameSentence } from "../../core/analysis/compare/texts";
import {
  type Actions,
  both,
  type ComparedRound,
  type Difference,
  nameOf,
  type SessionComparison,
  SIDES,
  type Side,
  type Texts,
} from "../../core/analysis/compare/vocabulary";
import { callStatus } from "../../core/model/describe";
import { formatCost, formatDate, plural, shortId } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { loadComparison } from "../../db/queries/compare";
import { onlySession, openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, paint, print, printJson, type Style, UsageError } from "../output/terminal";

const MAX_DIFF_LINES = 12;
const MAX_LINE_CHARS = 400;
const STYLES: Record<Side, Style> = { a: "yellow", b: "cyan" };

const heading = (title: string): string[] => ["", paint("bold", title)];
const note = (text: string): string => paint("dim", `  ${harmless(text)}`);
const sideLine = (side: Side, text: string): string => paint(STYLES[side], `    ${nameOf(side)} ${harmless(text)}`);

function diffLines(difference: Difference, hasText: boolean): string[] {
  const cut = (line: string): string => (line.length > MAX_LINE_CHARS ? preview(line, MAX_LINE_CHARS) : line);
  const lines = (hasText ? blocksOf(difference) : []).flatMap((block) =>
    "a" in block ? SIDES.flatMap((side) => block[side].map((line) => sideLine(side, cut(line)))) : [],
  );
  const more = lines.length - MAX_DIFF_LINES;
  return [
    `  ${harmless(preview(difference.name))}  ${paint("dim", howItDiffers(difference))}`,
    ...lines.slice(0, MAX_DIFF_LINES),
    ...(more > 0 ? [note(`  … and ${plural(more, "more line")}. --json has the whole texts.`)] : []),
  ];
}

function textsLines(title: string, texts: Texts, hasText: (difference: Difference) => boolean): string[] {
  const notes = [sameSentence(texts) ?? [], texts.gaps].flat().map(note);
  const lines = [...texts.differences.flatMap((own) => diffLines(own, hasText(own))), ...notes];
  return lines.length > 0 ? [...heading(title), ...lines] : [];
}

function roundLines(side: Side, round: ComparedRound | null): string[] {
  if (!round) return [sideLine(side, "has no more rounds")];
  const calls = round.calls.map((call) =>
    [call.tool, call.target, callStatus(call), call.isShared && "(both)"].filter(Boolean).join("  "),
  );
  const lines = [round.prompt && `› ${round.prompt}`, round.text, ...calls].flatMap((line) => line || []);
  return [
    sideLine(side, `round ${round.label} · ${preview(round.id)}`),
    ...lines.map((line) => `      ${harmless(preview(line))}`),
  ];
}

function actionLines({ alike, parting, gaps }: Actions): string[] {
  const odd = alike.find(({ endedOtherwise }) => endedOtherwise);
  return [
    ...heading("Actions"),
    ...(alike.length > 0 ? [note(`The same in ${plural(alike.length, "round")}.`)] : []),
    ...(odd ? ["  The same call ended differently:", ...SIDES.flatMap((side) => roundLines(side, odd[side]))] : []),
    ...(parting ? ["  They part here:", ...SIDES.flatMap((side) => roundLines(side, parting[side]))] : []),
    ...gaps.map(note),
  ];
}

export function comparisonLines({ answer, sessions, harness, request, actions }: SessionComparison): string[] {
  const about = SIDES.map((side) => {
    const { id, title, startedAt, counts, cost } = sessions[side];
    const facts = [
      shortId(id),
      formatDate(startedAt),
      plural(counts.rounds, "round"),
      formatCost(cost, counts.unpriced, counts.estimated),
    ];
    return sideLine(side, preview([...facts, title].join(" · "), 120));
  });
  const settings = harness.settings.flatMap((setting) => {
    const { a, b } = both(setting, (value) => preview(value ?? "not on record"));
    if (a === b) return note(`${setting.name}: ${a}`);
    return [`  ${setting.name}`, sideLine("a", a), sideLine("b", b)];
  });
  return [
    harmless(answer),
    ...heading("Sessions"),
    ...about,
    ...settings,
    ...actionLines(actions),
    ...textsLines("Harness files", harness.files, () => true),
    ...textsLines("Tools", harness.tools, () => false),
    ...textsLines("First request", request, (difference) => !isOfFile(difference, harness.files)),
  ];
}

export async function compare(a: string, b: string, { json }: JsonOption): Promise<void> {
  const store = await openCaughtUp();
  const ids = both({ a, b }, (prefix) => onlySession(store, prefix));
  if (ids.a === ids.b) throw new UsageError("Those are the same session. Name two different ones.");
  const comparison = loadComparison(store, ids);
  if (!comparison) throw new Error("One of the sessions is gone.");
  if (json) printJson(comparison);
  else print(comparisonLines(comparison));
}
