// What history shows of a finding, in the words that every screen and format uses.

import type { Finding, Scan, Unchecked } from "../../model/health";
import { groupBy, sum } from "../../util/collections";
import { formatDay, localDay } from "../../util/days";
import { formatCost, formatDuration, plural } from "../../util/format";
import { progressSentence } from "./progress";
import { placeOf } from "./report";

/** Of more checks than this with one need, only the number is given. */
const NAMED_CHECKS = 6;

const NAMED_PLACES = 5;

/** The other places of a finding, each with what is at fault there if that differs. */
export function otherPlacesOf({ also = [], about }: Finding, all = false): string[] {
  const named = also.slice(0, all ? undefined : NAMED_PLACES);
  return [
    ...named.map((other) => placeOf(other) + (other.about === about ? "" : ` (${other.about})`)),
    ...(named.length < also.length ? [`${also.length - named.length} more`] : []),
  ];
}

export const isFromHistory = ({ sessions }: Finding): boolean => sessions !== undefined;

/** What it wasted, in money or else in time. */
export function lossOf({ cost, isCostEstimated, waitedMs }: Finding): string | undefined {
  return cost ? formatCost(cost, 0, isCostEstimated) : waitedMs ? formatDuration(waitedMs) : undefined;
}

/** As `44 sessions`, `61 times`, `70 rounds lost`, `$3.20`. Empty for a finding from the files. */
export function countsOf({ sessions, times, rounds, cost, isCostEstimated, waitedMs }: Finding): string[] {
  return [
    sessions && plural(sessions, "session"),
    times && times !== sessions && plural(times, "time"),
    rounds && `${plural(rounds, "round")} lost`,
    cost && formatCost(cost, 0, isCostEstimated),
    waitedMs && `${formatDuration(waitedMs)} of waiting`,
  ].flatMap((count) => count || []);
}

export function causeSentence(finding: Finding): string | undefined {
  if (!finding.cause) return undefined;
  const { since, commit, began } = finding.cause;
  const isGone = finding.line === undefined;
  const who = isGone ? "A line of the harness asked for it" : `${placeOf(finding)} asks for it`;
  const day = since === undefined ? "" : `, ${isGone ? "from" : "since"} ${formatDay(localDay(since), true)}`;
  const written = `${who}${day}${commit ? ` (${commit.slice(0, 7)})` : ""}`;
  if (began === undefined) return `${written}.`;
  return began
    ? `${written}, and the failure began then.`
    : `${written}, but the failure did not begin with that line.`;
}

export function progressOfFinding({ progress }: Finding): string | undefined {
  return progress && progressSentence(progress);
}

/** The answer to "what keeps going wrong?". Undefined where nothing does. */
export function leadOf({ findings, window }: Pick<Scan, "findings" | "window">): string | undefined {
  const open = findings.filter((finding) => isFromHistory(finding) && finding.severity !== "info");
  if (!window || open.length === 0) return undefined;
  const cost = sum(open, (finding) => finding.cost ?? 0);
  const what = `${plural(open.length, "problem")} ${open.length === 1 ? "recurs" : "recur"}`;
  const price = cost >= 0.01 ? `, at a cost of about ${formatCost(cost)}` : "";
  const where = window.sessions === 1 ? "this session" : `these ${plural(window.sessions, "session")}`;
  return `${what} in ${where}${price}.`;
}

/** One sentence for each thing that is missing. */
export function uncheckedSentences(unchecked: Unchecked[]): string[] {
  return [...groupBy(unchecked, ({ needs }) => needs)].map(([needs, own]) => {
    const names = own.map(({ check }) => check);
    const who = own.length > NAMED_CHECKS ? plural(own.length, "check") : new Intl.ListFormat("en-GB").format(names);
    return `${who} ${own.length === 1 ? "needs" : "need"} ${needs}.`;
  });
}
