// Finds the remarks of many sessions that are one correction: by what was stopped, by what was then done, or by their wording.

import { across, countSessions, type Seen } from "../../../../model/interfaces/check";
import type { Deed, Remark } from "../../../../model/remarks";
import type { SessionUse } from "../../../../model/session-use";
import { append, groupBy, maxBy, sum, uniqueBy } from "../../../../util/collections";
import { fullnessOf, likenessOf, listed, type Weigh, weightsOf } from "../../../../util/words";
import { habitsOf, isNamedIn, isPath, isWide, keyOf, markOf, timesNamed } from "./deeds";

export const MIN_SESSIONS = 3;
const ALIKE = 0.4;
/** The share of the remarks with a word that must lead to one deed, for the word to stand for it. */
const STANDS_FOR = 0.6;
/** A remark is compared with so many of a group, and with so many groups for each of its words. */
const COMPARED = 5;
/** Documents and tests go with a change. Another file that people name is as a rule the subject of a new task. */
const GOES_WITH_WORK = /\.(mdx?|rst|adoc|txt)$|(^|[/._])(tests?|specs?)([/._]|$)/i;

export type Said = Seen<Remark> & { terms: string[] };

/** Its remarks have the earliest first. `instead` is what the agent did in place of what was stopped. */
export type Group = { remarks: Said[]; instead?: Deed } & (
  | { by: "stopped" | "asked"; habit: Deed }
  | { by: "wording"; habit?: undefined }
);

interface Project {
  all: Said[];
  weigh: Weigh;
  withWord: Map<string, Said[]>;
  /** By a habit's mark, the sessions in which the agent showed it without being asked. */
  unasked: Map<string, SessionUse[]>;
}

const isSameAs = (habit: Deed) => (deed: Deed) => keyOf(deed) === keyOf(habit);
const isEnough = (remarks: Said[]): boolean => countSessions(remarks) >= MIN_SESSIONS;

/** A button sends the same text each time. */
function typedRemarks(sessions: SessionUse[]): Said[] {
  const all = across(sessions, ({ remarks }) => remarks.list);
  const alike = groupBy(all, ({ words, mayBeTemplate }) => (mayBeTemplate ? words : undefined));
  const templates = new Set([...alike].flatMap(([words, own]) => (countSessions(own) > 1 ? words : [])));
  return all
    .filter(({ words, kind }) => kind !== "asked" || !templates.has(words))
    .map((remark) => ({ ...remark, terms: listed(remark.words) }));
}

/** Each habit with the remarks whose deeds are a case of it. */
function byHabit(remarks: Said[], deedsOf: (remark: Said) => Deed[] | undefined): [Deed, Said[]][] {
  const cases = remarks.flatMap((remark) => {
    const habits = deedsOf(remark)?.flatMap((deed) => habitsOf(deed).slice(deed.usual));
    return uniqueBy(habits ?? [], keyOf).map((habit) => ({ habit, remark }));
  });
  return [...groupBy(cases, ({ habit }) => keyOf(habit)).values()].flatMap((own): [Deed, Said[]][] =>
    own[0] ? [[own[0].habit, own.map(({ remark }) => remark)]] : [],
  );
}

/** The other sessions, up to the last of these remarks, in which the agent did it by itself. */
function countUnasked(habit: Deed, remarks: Said[], { unasked }: Project): number {
  const roots = new Set(remarks.map(({ use }) => use.root));
  const last = remarks.at(-1)?.at ?? 0;
  return countSessions(
    unasked.get(markOf(habit))?.filter((use) => use.startedAt <= last && !roots.has(use.root)) ?? [],
  );
}

/** The words that several of these remarks have, and few others. */
function sharedWords(remarks: Said[], { withWord }: Project, least: number): Set<string> {
  const cases = remarks.flatMap(({ terms, use }) => terms.map((word) => ({ word, use })));
  return new Set(
    [...groupBy(cases, ({ word }) => word)].flatMap(([word, own]) => {
      const isOwn = own.length >= STANDS_FOR * (withWord.get(word)?.length ?? 0);
      return isOwn && fullnessOf(word) > 0.5 && countSessions(own) >= least ? word : [];
    }),
  );
}

/** Whether it is this habit that people minded, and not something else about those calls. */
function isMinded(habit: Deed, remarks: Said[], project: Project): boolean {
  const letThrough = countUnasked(habit, remarks, project);
  const isRare = letThrough <= countSessions(remarks);
  const isNamed = isEnough(remarks.filter(({ terms }) => isNamedIn(terms, habit)));
  const isAlike = sharedWords(remarks, project, MIN_SESSIONS).size > 0;
  const isExact = remarks.every(({ stopped }) => stopped?.some(isSameAs(habit)));
  if (!isPath(habit)) return isWide(habit) && !isExact ? isRare && (isNamed || isAlike) : isRare || isNamed || isAlike;
  // Edits are mostly refused for what they say, and not for where they are.
  const showing = new Set(project.unasked.get(markOf(habit)));
  const isKeptOut = remarks.every(
    ({ use, kind }) => use.remarks.changesFiles && (kind === "undone" || !showing.has(use)),
  );
  if (!isWide(habit)) return isRare || isNamed;
  return isNamed
    ? isRare
    : letThrough === 0 && isKeptOut && (isAlike || remarks.every(({ kind }) => kind === "refused"));
}

/** Of three sessions, the latest first. Those with words are preferred. */
export function examplesOf(remarks: Said[]): Said[] {
  const latest = remarks.toReversed().sort((a, b) => Number(!a.text) - Number(!b.text));
  return uniqueBy(latest, ({ use }) => use.root)
    .slice(0, 3)
    .sort((a, b) => b.at - a.at);
}

/** The words that most of the remarks with any words have. */
export function commonWords(remarks: Said[]): string[] {
  const worded = remarks.filter(({ terms }) => terms.length > 0);
  const counts = groupBy(
    worded.flatMap(({ terms }) => terms),
    (word) => word,
  );
  return [...counts].flatMap(([word, { length }]) => (length > 1 && length * 2 > worded.length ? word : []));
}

/** What most sessions went on with, where people named it or it differs in little. It has the form of the habit. */
function insteadOf(habit: Deed, remarks: Said[]): Deed | undefined {
  const words = habit.name.split(" ");
  const candidates = byHabit(remarks, ({ did }) => did?.map((deed) => ({ ...deed, usual: 0 }))).flatMap(
    ([other, own]) => {
      const isApart = !`${habit.name} `.startsWith(`${other.name} `) || (words.length > 2 && !isWide(other));
      const isNear =
        habit.kind === "command" &&
        other.name
          .split(" ")
          .slice(1)
          .some((word) => words.includes(word));
      const isRelated = isNear || own.filter(({ terms }) => timesNamed(terms, other) > 0).length * 2 > own.length;
      // It is quoted, so it must be from a session of the examples.
      const isShown = examplesOf(remarks).some((remark) => own.includes(remark));
      const isOther = other.kind === habit.kind && isApart && !habitsOf(other).some(isSameAs(habit));
      return isOther && isRelated && isShown && own.length >= STANDS_FOR * remarks.length ? other : [];
    },
  );
  const distance = ({ name }: Deed): number => Math.abs(name.split(" ").length - words.length);
  return maxBy(candidates, (other) => -distance(other) + (other.name.startsWith("*") ? 0 : other.name.length / 1000));
}

function stoppedGroups(project: Project): Group[] {
  return byHabit(project.all, ({ stopped }) => stopped).flatMap(([habit, remarks]): Group[] =>
    isEnough(remarks) && isMinded(habit, remarks, project)
      ? [{ by: "stopped", habit, remarks, instead: insteadOf(habit, remarks) }]
      : [],
  );
}

/** A request names the deed, or shares a word with others after which the agent did only that. */
function askedGroups(project: Project): Group[] {
  const asked = project.all.filter(({ stopped }) => !stopped);
  return byHabit(asked, ({ did }) => did).flatMap(([habit, followed]): Group[] => {
    if (!isEnough(followed)) return [];
    const isCase = (deed: Deed): boolean => habitsOf(deed).some(isSameAs(habit));
    const deeds = followed.flatMap(({ did = [] }) => did.filter(isCase));
    const isExact = deeds.every(isSameAs(habit));
    if (habit.kind === "tool" && !habit.name.includes("_")) return [];
    // A command that is cut after a flag may lack that flag's value.
    const isCut = habit.kind === "command" && !isExact && / -\S*$/.test(habit.name);
    if (isCut && !followed.some(({ terms }) => isNamedIn(terms, habit))) return [];
    const isAside = !isPath(habit) || deeds.every(({ name }) => GOES_WITH_WORK.test(name));
    const isFormula = isExact && !isAside && followed.every(({ words }) => words === followed[0]?.words);
    const words = isFormula ? new Set() : sharedWords(followed, project, 2);
    const isSole = ({ isAll, did }: Said): boolean => !!isAll && !!did?.[0] && isCase(did[0]);
    // A program that is run in many ways may only be what people are talking about.
    const askedOutright = followed.filter((remark) => isSole(remark) && isNamedIn(remark.terms, habit));
    if (habit.kind === "command" && isWide(habit) && !isExact && countSessions(askedOutright) < 2) return [];
    const isSure = (remark: Said): boolean =>
      isNamedIn(remark.terms, habit) || (isSole(remark) && remark.terms.some((word) => words.has(word)));
    const remarks = followed.filter((remark) => isSure(remark) || ((isExact || !isWide(habit)) && isSole(remark)));
    const sure = countSessions(remarks.filter(isSure));
    const unasked = countUnasked(habit, remarks, project);
    // People who write in different languages share no word.
    const isPlain = isExact && isAside && isPath(habit) && unasked === 0;
    const holds = isEnough(remarks) && (sure >= 2 || isPlain) && (isAside || unasked <= countSessions(remarks));
    return holds ? [{ by: "asked", habit, remarks }] : [];
  });
}

function settingGroups({ all }: Project): Group[] {
  const cases = all.flatMap((remark) => (remark.did ?? []).map((habit) => ({ habit, remark })));
  const bySetting = groupBy(cases, ({ habit }) => habit.setting && `${habit.name} ${habit.setting}`);
  return [...bySetting.values()].flatMap((own): Group[] =>
    own[0] ? [{ by: "asked", habit: own[0].habit, remarks: own.map(({ remark }) => remark) }] : [],
  );
}

/** Each remark joins the group that is most like it. */
function wordingGroups(all: Said[], { weigh }: Project): Group[] {
  // One word at a stop is a "no" in any language.
  const remarks = all.filter(({ kind, terms }) => terms.length > 1 || kind === "asked");
  const groupsWith = new Map<string, Said[][]>();
  const groups: Said[][] = [];
  const objecting = remarks.filter(({ objects }) => objects);
  for (const remark of [...objecting, ...remarks.filter(({ objects, text }) => !objects && text)]) {
    const likeness = (group: Said[]): number =>
      Math.max(...group.slice(0, COMPARED).map(({ terms }) => likenessOf(remark.terms, terms, weigh)));
    const near = maxBy(new Set(remark.terms.flatMap((word) => groupsWith.get(word)?.slice(-COMPARED) ?? [])), likeness);
    const group = near && likeness(near) >= ALIKE ? near : [];
    if (group.push(remark) === 1) groups.push(group);
    if (group.length > COMPARED || !remark.objects) continue;
    for (const word of remark.terms) if (groupsWith.get(word)?.at(-1) !== group) append(groupsWith, word, group);
  }
  return groups
    .filter((own) => isEnough(own) && own.filter(({ objects }) => objects).length * 2 > own.length)
    .map((own) => ({ by: "wording", remarks: own.sort((a, b) => a.at - b.at) }));
}

/** The largest first, and of equals the one that people named, then the narrowest. A remark is in at most one. */
function distinct(groups: Group[], taken: Set<Said>): Group[] {
  const ranked = groups.map((group) => {
    const { habit, remarks } = group;
    const named = sum(remarks, ({ terms }) => (habit && !isPath(habit) ? timesNamed(terms, habit) : 0));
    const length = !habit || habit.name.startsWith("*") ? 0 : habit.name.length;
    return { group, size: countSessions(remarks), named, length };
  });
  return ranked
    .sort((a, b) => b.size - a.size || b.named - a.named || b.length - a.length)
    .flatMap(({ group }) => {
      const remarks = group.remarks.filter((remark) => !taken.has(remark));
      if (!isEnough(remarks)) return [];
      for (const remark of remarks) taken.add(remark);
      return { ...group, remarks };
    });
}

export function groupsOf(sessions: SessionUse[]): Group[] {
  const all = typedRemarks(sessions);
  const [withWord, unasked] = [new Map<string, Said[]>(), new Map<string, SessionUse[]>()];
  for (const remark of all) for (const word of remark.terms) append(withWord, word, remark);
  for (const use of sessions) for (const mark of listed(use.remarks.unasked)) append(unasked, mark, use);
  const tasks = sessions.map(({ remarks }) => listed(remarks.task ?? ""));
  const project = { all, withWord, unasked, weigh: weightsOf([...all.map(({ terms }) => terms), ...tasks]) };
  const taken = new Set<Said>();
  const byDeed = [
    ...distinct(stoppedGroups(project), taken),
    ...distinct([...settingGroups(project), ...askedGroups(project)], taken),
  ];
  return [
    ...byDeed,
    ...wordingGroups(
      all.filter((remark) => !taken.has(remark)),
      project,
    ),
  ];
}
