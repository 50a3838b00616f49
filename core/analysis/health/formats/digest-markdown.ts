// It has only headings and lists, as chats show no tables.

import type { Finding } from "../../../model/health";
import { DAY_MS, formatDay, formatPeriod, localDay } from "../../../util/days";
import { formatCost, plural } from "../../../util/format";
import { preview } from "../../../util/text";
import type { Digest, LastingFinding, Work } from "../digest";
import { placeOf } from "../report";
import { type Change, ENOUGH_TO_COMPARE, formatDifference, METRIC_NAMES, type Metric } from "../trend/vocabulary";
import { cellsOf } from "../waste";
import { causeSentence, countsOf, progressOfFinding, uncheckedSentences } from "../wording";
import { code, prose, section, subItem } from "./markup";

/** Of each list. */
const SHOWN = 5;
const WASTE_SHOWN = 3;
const TITLE_LENGTH = 80;
const EFFECTS: Metric[] = ["fixedTokens", "costPerTurn", "loops", "denials", "hookFailures"];
/** A figure that moves by less than this share is not told. */
const NOTABLE = 0.1;

const spendOf = ({ cost, unpriced, undercounted, estimated }: Work): string =>
  cost === 0 && unpriced > 0 ? "no known price" : formatCost(cost, unpriced + undercounted, estimated);

function firstFew<Item>(items: Item[], linesOf: (item: Item) => string[], where = "`reins gc`"): string[] {
  const rest = items.length - SHOWN;
  return [...items.slice(0, SHOWN).flatMap(linesOf), ...(rest > 0 ? [`- ${rest} more, in ${where}.`] : [])];
}

/** Empty where a figure for the earlier period is missing, in part or whole. */
function againstBefore({ work, before, days, recordedSince }: Digest): string {
  if (before.cost === 0 || work.unpriced + before.unpriced > 0 || recordedSince >= before.from + DAY_MS) return "";
  const share = Math.round((work.cost / before.cost - 1) * 100);
  const change = share === 0 ? "the same as" : `${Math.abs(share)}% ${share > 0 ? "more" : "less"} than`;
  return `, ${change} in the ${days === 1 ? "day" : `${days} days`} before`;
}

function summaryOf(digest: Digest): string {
  const { work, findings } = digest;
  const counts = (["new", "lasting", "fixed"] as const).flatMap((kind) =>
    findings[kind].length > 0 ? `${findings[kind].length} ${kind}` : [],
  );
  const problems = counts.length > 0 ? `Recurring problems: ${counts.join(", ")}.` : "No recurring problem was found.";
  return `**${plural(work.sessions, "session")}, ${spendOf(work)}**${againstBefore(digest)}. ${problems}`;
}

function workLines({ work, before, recordedSince, costliest }: Digest): string[] {
  const told = (own: Work): string => {
    const counts = [
      plural(own.sessions, "session"),
      plural(own.requests, "request"),
      own.commits > 0 && plural(own.commits, "commit"),
    ];
    const each = own.cost > 0 ? ` (${formatCost(own.cost / own.sessions, 0, own.estimated)} a session)` : "";
    return own.sessions > 0
      ? `${counts.filter(Boolean).join(", ")}, ${spendOf(own)}${each}`
      : "no session is on record";
  };
  return [
    `- ${formatPeriod(work)}: ${told(work)}`,
    ...(recordedSince > before.to ? [] : [`- ${formatPeriod(before)}: ${told(before)}`]),
    ...(recordedSince >= before.from + DAY_MS
      ? [`- The record begins on ${formatDay(localDay(recordedSince), true)}.`]
      : []),
    ...(costliest.length > 0 ? ["- The costliest sessions:"] : []),
    ...costliest.flatMap(({ title, committed = title, cost, estimated }) =>
      subItem(formatCost(cost, 0, estimated), prose(preview(committed, TITLE_LENGTH))),
    ),
  ];
}

function wasteLines({ waste, window }: Digest): string[] {
  if (!waste || !window) return [];
  const told = waste.rows.slice(0, WASTE_SHOWN).map((row) => `${row.label}, ${cellsOf(row, waste)[0]}`);
  return [`- The largest waste in all ${plural(window.sessions, "session")} checked: ${prose(told.join("; "))}`];
}

function findingLines(finding: LastingFinding): string[] {
  const { message, fix, progress, sessionsInPeriod } = finding;
  const place = !finding.cause && finding.path !== "." ? `${code(placeOf(finding))} ` : "";
  const head = `- ${place}${prose(message)}`;
  if (sessionsInPeriod === 0 && progress?.state !== "changed") return [`${head} Not seen in this period.`];
  // The message has the number of sessions.
  const losses = countsOf({ ...finding, sessions: undefined, times: undefined }).join(", ");
  const told = [
    losses && `In all: ${losses}.`,
    sessionsInPeriod && `In this period: ${plural(sessionsInPeriod, "session")}.`,
  ];
  return [
    [head, ...told].filter(Boolean).join(" "),
    ...subItem("Cause", prose(causeSentence(finding) ?? "")),
    ...subItem("Progress", progressOfFinding(finding)),
    ...subItem("Fix", progress?.state === "changed" ? undefined : prose(fix)),
  ];
}

function effectOf(change: Change): string {
  const { before, after, alongWith } = change;
  const [had, has] = [before.loops?.samples ?? 0, after.loops?.samples ?? 0];
  if (had === 0 || has === 0) return `No session on record ran ${has === 0 ? "with" : "without"} it.`;
  const isEnough = Math.min(had, has) >= ENOUGH_TO_COMPARE;
  const moved = EFFECTS.flatMap((metric) => {
    const [from, to, { title, unit, format }] = [before[metric]?.value, after[metric]?.value, METRIC_NAMES[metric]];
    if (from === undefined || to === undefined || !formatDifference(metric, change)) return [];
    // The fixed context is the same in every task, so few sessions and a small step show it.
    const tells = metric === "fixedTokens" || (isEnough && Math.abs(to - from) >= NOTABLE * Math.max(from, to));
    return tells ? `${title.toLowerCase()} ${format(from)} → ${format(to)} ${unit}` : [];
  });
  const caveats = [!isEnough && "too few to compare more", alongWith.length > 0 && "other changes came with it"];
  const basis = [`${plural(had, "session")} before, ${has} after`, ...caveats].filter(Boolean).join("; ");
  return `${moved.join("; ") || (isEnough ? "no figure moved by a tenth" : "not known yet")} (${basis}).`;
}

function changeLines(change: Change, { findings }: Digest): string[] {
  const { at, title, commit, subject } = change;
  const all = [...findings.new, ...findings.lasting, ...findings.fixed];
  const tied = (label: string, isTied: (finding: Finding) => boolean | undefined): string[] =>
    all.flatMap((finding) => (commit && isTied(finding) ? subItem(label, prose(finding.message)) : []));
  const named = [
    prose(title),
    commit && `in ${code(commit.slice(0, 7))}`,
    subject && `(${prose(preview(subject, TITLE_LENGTH))})`,
  ];
  return [
    `- ${formatDay(localDay(at))}: ${named.filter(Boolean).join(" ")}`,
    ...tied("It brought", ({ cause }) => cause?.began && cause.commit === commit),
    ...tied("It fixed", ({ progress }) => progress?.state === "fixed" && progress.commit === commit),
    ...subItem("Effect", effectOf(change)),
  ];
}

function notesOf({ at, work, window, score, unchecked, gaps, changes }: Digest): string {
  const notes = [
    at - work.to > DAY_MS &&
      `The period ends with the project's last session, on ${formatDay(localDay(work.to), true)}.`,
    window && `Findings count the ${plural(window.sessions, "session")} from ${formatPeriod(window)}.`,
    changes.length > 0 && "An effect compares sessions, and does not prove a cause.",
    `Costs are list prices. The harness scores ${score} of 100.`,
    ...uncheckedSentences(unchecked).map((sentence) => `Not checked: ${sentence}`),
    ...gaps,
  ];
  return prose(notes.filter(Boolean).join(" "));
}

export function digestMarkdown(digest: Digest): string[] {
  const { project, work, findings, changes } = digest;
  return [
    `# Agent work in ${prose(project)}, ${formatPeriod(work)}`,
    "",
    summaryOf(digest),
    ...section("New problems", firstFew(findings.new, findingLines)),
    ...section(
      "Lasting problems",
      firstFew(
        findings.lasting.toSorted((a, b) => Number(a.sessionsInPeriod === 0) - Number(b.sessionsInPeriod === 0)),
        findingLines,
      ),
    ),
    ...section(
      "Fixed",
      firstFew(findings.fixed, (one) => [`- ${prose(one.message)}`, `  - ${progressOfFinding(one)}`]),
    ),
    ...section(
      "Wrong in the harness files today",
      firstFew(findings.inFiles, (one) => [`- ${code(placeOf(one))} ${prose(one.message)}`]),
    ),
    ...section(
      "Changes to the harness",
      firstFew(changes.toReversed(), (change) => changeLines(change, digest), "the dashboard's Trend"),
    ),
    ...section("Work", [...workLines(digest), ...wasteLines(digest)]),
    "",
    notesOf(digest),
  ];
}
