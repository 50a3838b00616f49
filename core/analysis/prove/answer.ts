// An experiment's result in words.

import { placeOf, SOURCE_NAMES } from "../../model/sources";
import { formatCost, formatDuration, plural } from "../../util/format";
import { preview } from "../../util/text";
import { couldShowDrop, shareOf } from "./statistics";
import type { Cause, Comparison, Experiment, Line, Question, Wait } from "./vocabulary";

const MAX_NAMED = 3;

function nameOf({ source, text }: Line, project: string | null): string {
  return (source.path && placeOf(source, project)) || `“${preview(text, 60)}”`;
}

export function originOf({ source, label }: Line, project: string | null): string {
  return placeOf(source, project) ?? [SOURCE_NAMES[source.kind], label].filter(Boolean).join(" · ");
}

function namesOf(lines: Line[], project: string | null): string {
  const names = [...new Set(lines.map((line) => nameOf(line, project)))];
  const files = new Set(lines.map(({ source }) => source.path && placeOf({ path: source.path }, project)));
  const [file] = files;
  if (file && files.size === 1 && (names.length > MAX_NAMED || names.includes(file))) return file;
  return names.length > MAX_NAMED ? `these ${plural(lines.length, "line")}` : names.join(" and ");
}

function meaningOf({ verdict, effect, with: original, without }: Comparison, isReworded: boolean): string {
  if (effect === "more") return "The change makes it more likely.";
  if (verdict === "cause") {
    const remains = shareOf(without) >= 0.25 ? ", but not the only one" : "";
    return isReworded ? "The wording matters." : `That is a cause${remains}.`;
  }
  if (verdict === "not_reproduced") return "It did not happen again, so there is nothing to explain.";
  if (verdict === "no_effect_seen") return "No effect was seen.";
  return couldShowDrop(original, without.samples)
    ? "That could be chance. More samples would tell."
    : "That is too few to tell.";
}

/** `lines` are those that the comparison left out. */
export function answerOf(
  { replace }: Question,
  comparison: Comparison,
  lines: Line[],
  search: { causes: Cause[] } | undefined,
  project: string | null,
): string {
  const { with: original, without, verdict, effect } = comparison;
  if (original.samples + without.samples === 0) return "No sample was taken.";
  const counts = `With ${namesOf(lines, project)}, ${original.hits} of ${original.samples} did it; ${replace ? "reworded" : "without"}, ${without.hits} of ${without.samples}.`;
  const [first, ...others] = search?.causes ?? [];
  if (search && !first && verdict === "no_effect_seen")
    return `${counts} No instruction was seen to matter: look at the prompt and the conversation.`;
  if (search && !first && effect === "less") return `${counts} The search did not narrow that down.`;
  return [
    counts,
    first && first.lines.length > 1 ? "Each of them is enough by itself." : meaningOf(comparison, Boolean(replace)),
    ...others.map(
      (cause) =>
        `It also needs ${cause.lines.map((line) => nameOf(line, project)).join(" or ")}: without, ${cause.without.hits} of ${cause.without.samples}.`,
    ),
  ].join(" ");
}

function sentence(text: string): string {
  return /[.!?。]$/.test(text) ? text : `${text}.`;
}

export function describeWait(wait: Wait): string {
  const seconds = (ms: number): string => formatDuration(Math.round(ms / 1000) * 1000).replace(".0", "");
  if (wait.kind === "silence") return `${wait.upstream} has sent nothing for ${seconds(wait.silentMs)}.`;
  const when = wait.inMs > 0 ? `follows in ${seconds(Math.max(wait.inMs, 1000))}` : "is under way";
  return `${sentence(wait.error)} Attempt ${wait.attempt} of ${wait.attempts} ${when}.`;
}

/** What held it up, for an experiment that ends in a wait. */
export function describeLastWait(wait: Wait): string {
  return wait.kind === "silence" ? describeWait(wait) : `The last call failed. ${sentence(wait.error)}`;
}

export function formatInterval([low, high]: [number, number]): string {
  return `${Math.round(low * 100)}–${Math.round(high * 100)}%`;
}

export function figuresOf({ intervals, p, trials, cost, isCostEstimated }: Experiment): string {
  const failed = trials.filter(({ error }) => error).length;
  const statistics = [
    `95% intervals ${formatInterval(intervals.with)} and ${formatInterval(intervals.without)}`,
    p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`,
  ];
  return [
    ...(trials.some(({ isHit }) => isHit !== undefined) ? statistics : []),
    plural(trials.length, "call") + (failed > 0 ? `, of which ${failed} failed` : ""),
    formatCost(cost, 0, isCostEstimated),
  ].join(" · ");
}
