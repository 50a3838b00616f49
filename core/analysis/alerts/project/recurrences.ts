// What the detectors of a project's own lessons share.

import type { Activity, Detection } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import type { Snapshot } from "../../../model/snapshots";
import { groupBy, maxBy, once } from "../../../util/collections";
import { remembered } from "../../../util/memo";
import { type Occurrence, occurrencesIn } from "../../lessons/occurrences";
import { pitfallOf, projectLessons } from "../../lessons/project-lessons";

/** All the occurrences of one pitfall and its lint rules, or of one rule that no pitfall names. */
export interface Recurrence extends Pick<Occurrence, "rule" | "pitfall"> {
  name: string;
  first: Occurrence;
  all: Occurrence[];
}

const MAX_EVIDENCE = 8;
/** Fewer bytes than these could stand in any request. */
const TELLING_BYTES = 16;

const found = new WeakMap<Activity, Recurrence[]>();

/** By name, when each lesson was written, if the session's first copy of the files shows that it was not there yet. */
function writtenSince([first, ...later]: Snapshot[]): Map<string, number> {
  const entriesOf = ({ files }: Snapshot): [name: string, path: string][] => {
    const { rules, pitfalls } = projectLessons(files);
    return [...rules, ...pitfalls].map((own) => ["id" in own ? own.id : own.title, own.source.path]);
  };
  const [known, written] = [new Set(first && entriesOf(first).map(([name]) => name)), new Map<string, number>()];
  for (const snapshot of later)
    for (const [name, path] of entriesOf(snapshot).filter(([name]) => !known.has(name))) {
      known.add(name);
      written.set(name, snapshot.files.find((file) => file.path === path)?.modifiedAt ?? snapshot.at);
    }
  return written;
}

function findRecurrences({ session, snapshots, load, setting }: Activity): Recurrence[] {
  const lessons = projectLessons(setting.files);
  const written = once(() => writtenSince(snapshots));
  // The calls that a lesson was learned from are not its return.
  const isAfter = ({ rule, pitfall, round }: Occurrence): boolean =>
    round.startedAt >= (written().get(rule?.id ?? pitfall?.title ?? "") ?? 0);
  const linked = occurrencesIn(session, load, lessons)
    .filter(isAfter)
    .map((own) => ({
      ...own,
      pitfall: own.rule ? pitfallOf(own.rule, lessons) : own.pitfall,
    }));
  return [...groupBy(linked, ({ pitfall, rule }) => pitfall?.title ?? rule?.id)].flatMap(([name, all]) => {
    const [first] = all;
    return first ? { name, first, all, pitfall: first.pitfall, rule: all.find(({ rule }) => rule)?.rule } : [];
  });
}

export function recurrencesIn(activity: Activity): Recurrence[] {
  return remembered(found, activity, () => findRecurrences(activity));
}

/** Single lines, as a file that was read has numbers between its lines. A title alone teaches nothing. */
function tellingLines({ pitfall, rule }: Recurrence): string[] {
  const longest = maxBy(pitfall?.body ?? [], (line) => line.length);
  const lines = [pitfall?.fields.rightWay?.text, longest, rule?.fix].flatMap((text) => text?.split("\n", 1) ?? []);
  const telling = lines.filter((line) => new TextEncoder().encode(line).length >= TELLING_BYTES);
  const ofRule = rule ? [JSON.stringify(rule.pattern.source), `[${rule.name ?? rule.id}]`] : [];
  return telling.length > 0 ? telling : [...(pitfall ? [pitfall.title] : []), ...ofRule];
}

function windowVerdict({ contexts }: Activity, round: Round, lines: string[]): { wasInWindow?: boolean } {
  const { pieces, isWhole } = contexts().of(round);
  const sent = pieces.map(({ text }) => text).join("");
  const isThere = lines.some((line) => sent.includes(line) || sent.includes(JSON.stringify(line).slice(1, -1)));
  return isThere || isWhole ? { wasInWindow: isThere } : {};
}

export function detectionOf(activity: Activity, recurrence: Recurrence): Omit<Detection, "message" | "advice"> {
  const { name, first, all, rule, pitfall } = recurrence;
  const excerpts = all.flatMap(({ label, excerpts }) => excerpts.map((text) => ({ label, text })));
  const distinct = new Map(excerpts.map((excerpt) => [`${excerpt.label}\0${excerpt.text}`, excerpt]));
  return {
    key: name,
    level: "alert",
    round: first.round.id,
    rounds: [...new Set(all.map(({ round }) => round.id))],
    calls: [...new Set(all.map(({ call }) => call.id))],
    evidence: [...distinct.values()].slice(0, MAX_EVIDENCE),
    source: (rule ?? pitfall)?.source,
    known: { name, ...windowVerdict(activity, first.round, tellingLines(recurrence)) },
  };
}

export function sentence(text: string): string {
  return /[.!?。！？…]$/.test(text) ? text : `${text}.`;
}

export function inCalls({ all }: Recurrence): string {
  const count = new Set(all.map(({ call }) => call.id)).size;
  return count > 1 ? `, in ${count} calls` : "";
}
