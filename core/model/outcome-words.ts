// The words for a session's outcome, the same in the terminal, in the browser and in a report.

import { sum } from "../util/collections";
import { formatCost, formatDuration, plural } from "../util/format";
import { capitalised } from "../util/text";
import type {
  CheckOutcome,
  CostUse,
  FileOutcome,
  Incident,
  SessionOutcome,
  Share,
  TimeUse,
  TurnOutcome,
} from "./outcome";
import type { Counts } from "./session";

export const USE_NAMES: Record<TimeUse | CostUse, string> = {
  model: "model",
  tools: "tools",
  hooks: "hooks",
  agents: "subagents",
  approval: "your approval",
  person: "your next prompt",
  other: "not recorded",
  main: "main thread",
  subagents: "subagents",
  side: "side requests",
};

export const INCIDENT_NAMES: Record<Incident["kind"], string> = {
  correction: "Correction",
  breach: "Breach",
  alert: "Alert",
};

export function timeShare({ use, amount }: Share<TimeUse>): string {
  const isWait = use === "approval" || use === "person";
  return `${formatDuration(amount)} ${isWait ? "waiting for " : ""}${USE_NAMES[use]}`;
}

export function costShare({ use, amount }: Share<CostUse>, { unpriced, undercounted, estimated }: Counts): string {
  return `${formatCost(amount, unpriced + undercounted, estimated)} ${USE_NAMES[use]}`;
}

export function checkName({ runs }: CheckOutcome): string {
  const names = runs.map(({ command, folder }) => (folder ? `${command} (in ${folder})` : command));
  return names.length > 1 ? `one of ${names.join(", ")}` : names.join();
}

export function editsAfter({ editedAfter }: CheckOutcome): string | undefined {
  return editedAfter.length > 0 ? `${plural(editedAfter.length, "file")} changed since` : undefined;
}

export function checkHistory({ times, failures }: CheckOutcome): string | undefined {
  return times > 1 ? `${plural(times, "run")}${failures > 0 ? `, ${failures} failed` : ""}` : undefined;
}

/** What the counts of its lines do not say. */
export function fileNote({ state, isPartial, isOutside, diff }: FileOutcome): string {
  const unknown =
    isPartial && state !== "deleted" && (diff.length > 0 ? "not all lines recorded" : "lines not recorded");
  const isUndone = state === "changed" && !isPartial && diff.length === 0 && "changed back";
  return [state !== "changed" && state, unknown, isUndone, isOutside && "outside the project"]
    .filter(Boolean)
    .join(", ");
}

function checksClause({ checks, counts: { files, unchecked = 0 } }: SessionOutcome): string {
  if (checks.length === 0) return files > 0 ? "No test, build or lint run shows a verdict." : "";
  const failed = checks.filter(({ verdict }) => verdict === "failed").length;
  const all =
    checks.length === 1 ? "Its one check" : checks.length === 2 ? "Both checks" : `All ${checks.length} checks`;
  const who = failed === 0 || failed === checks.length ? all : `${failed} of ${checks.length} checks`;
  const since = unchecked > 0 ? `, and ${plural(unchecked, "file")} changed after the last run` : "";
  return `${who} last ${failed > 0 ? "failed" : "passed"}${since}.`;
}

/** The outcome in two sentences. */
export function describeOutcome(outcome: SessionOutcome): string {
  const { files, commits, pulls } = outcome.counts;
  const own = outcome.files.filter(({ isOutside }) => !isOutside);
  const [added, removed] = [sum(own, (file) => file.added), sum(own, (file) => file.removed)];
  const lines = added + removed > 0 ? ` (+${added} −${removed})` : "";
  const deeds = [
    files > 0 ? `changed ${plural(files, "file")}${lines}` : "changed no file of the project",
    commits > 0 && `made ${plural(commits, "commit")}`,
    pulls > 0 && `opened ${plural(pulls, "pull request")}`,
  ].filter(Boolean);
  const listed = [deeds.slice(0, -1).join(", "), deeds.at(-1)].filter(Boolean).join(" and ");
  return `${capitalised(listed)}. ${checksClause(outcome)}`.trim();
}

/** How many rows each list may have, so that they fit in `room` together. A list that is cut spends one on saying so. */
export function rowsWithin(room: number, lengths: number[]): number[] {
  const rows = lengths.map((length) => Math.min(length, 2));
  for (let left = room - sum(rows, Number), before = 0; left > 0 && left !== before; ) {
    before = left;
    for (const [index, length] of lengths.entries())
      if (left > 0 && (rows[index] ?? 0) < length) [rows[index], left] = [(rows[index] ?? 0) + 1, left - 1];
  }
  return rows;
}

/**
 * The items that fit in `rows`, with the number of those left out in their place. With `isMinor`, they are a story: the
 * minor ones go first, and then the middle.
 */
export function cutTo<Item extends object>(
  items: Item[],
  rows: number,
  isMinor?: (item: Item) => boolean,
): (Item | number)[] {
  if (items.length <= rows) return items;
  const major = isMinor ? items.filter((item) => !isMinor(item)) : items;
  const last = isMinor && major.length >= rows ? Math.floor((rows - 1) / 2) : 0;
  const kept = [major.slice(0, rows - 1 - last), major.slice(major.length - last)] as const;
  return [...kept[0], items.length - kept[0].length - last, ...kept[1]];
}

/** A command such as `/clear`, which the model never saw. */
export function isMinorTurn({ end, origin }: TurnOutcome): boolean {
  return end === "no_request" && origin === "command";
}
