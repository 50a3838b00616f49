// Finds the remarks of many sessions that are one correction: by what was stopped, by what was then done, or by their wording.

import { across, countSessions, type Seen } from "../../../../model/interfaces/check";
import type { Deed, Remark } from "../../../../model/remarks";
import type { SessionUse } from "../../../../model/session-use";
import { append, groupBy, maxBy, sum, uniqueBy } from "../../../../util/collections";
import { habitsOf, isNamedIn, keyOf, markOf } from "./deeds";
import { fullnessOf, likenessOf, listed, type Weigh, weightsOf } from "./wording";

export const MIN_SESSIONS = 3;
/** Fewer words may be a "go on" in any language. */
const MIN_WORDS = 3;
const ALIKE = 0.45;
/** The share of the remarks with a word that must lead to one deed, for the word to stand for it. */
const STANDS_FOR = 0.6;

export type Said = Seen<Remark> & { terms: string[] };

export type Group = { remarks: Said[] } & (
  | { by: "stopped"; habit: Deed }
  | { by: "asked"; habit: Deed }
  | { by: "wording"; habit?: undefined }
);

interface Project {
  all: Said[];
  weigh: Weigh;
  withWord: Map<string, Said[]>;
  sessions: SessionUse[];
}

export function didUnasked({ remarks }: SessionUse, habit: Deed): boolean {
  return ` ${remarks.unasked} `.includes(` ${markOf(habit)} `);
}

const isEnough = (remarks: Said[]): boolean => countSessions(remarks) >= MIN_SESSIONS;

/** A button sends the same text each time, and also to open a session. */
function typedRemarks(sessions: SessionUse[]): Said[] {
  const all = across(sessions, ({ remarks }) => remarks.list);
  const templates = new Set(
    [...groupBy(all, ({ words, mayBeTemplate }) => (mayBeTemplate ? words : undefined))].flatMap(([words, own]) =>
      countSessions(own) > 1 ? words : [],
    ),
  );
  return all
    .filter(({ words, kind }) => kind !== "asked" || !templates.has(words))
    .map((remark) => ({ ...remark, terms: listed(remark.words) }));
}

export function byHabit(remarks: Said[], deedsOf: (remark: Said) => Deed[] | undefined): [Deed, Said[]][] {
  const cases = remarks.flatMap((remark) =>
    uniqueBy(deedsOf(remark)?.flatMap(habitsOf) ?? [], keyOf).map((habit) => ({ habit, remark })),
  );
  return [...groupBy(cases, ({ habit }) => keyOf(habit)).values()].flatMap((own): [Deed, Said[]][] =>
    own[0] ? [[own[0].habit, own.map(({ remark }) => remark)]] : [],
  );
}

/** The sessions up to the last of these remarks in which the agent did it by itself, and nobody spoke of it. */
function countUnasked(habit: Deed, remarks: Said[], { sessions }: Project): number {
  const roots = new Set(remarks.map(({ use }) => use.root));
  const last = remarks.at(-1)?.at ?? 0;
  return countSessions(
    sessions.filter((use) => use.startedAt <= last && !roots.has(use.root) && didUnasked(use, habit)),
  );
}

function stoppedGroups(project: Project): Group[] {
  return byHabit(project.all, ({ stopped }) => stopped).flatMap(([habit, remarks]): Group[] => {
    if (!isEnough(remarks)) return [];
    // What is mostly let through is stopped for some other reason.
    if (countUnasked(habit, remarks, project) > countSessions(remarks)) return [];
    const isWide = habit.kind === "command" ? !habit.name.includes(" ") : habit.name.endsWith("/");
    const isAlwaysAlone = remarks.every(({ stopped }) => stopped?.some(({ name }) => name === habit.name));
    const isMeant =
      isEnough(remarks.filter(({ terms }) => isNamedIn(terms, habit))) || sharedWords(remarks, project).length > 0;
    const isLetElsewhere = remarks.some(({ use }) => didUnasked(use, habit));
    return !isWide ||
      isAlwaysAlone ||
      isMeant ||
      (habit.kind === "command" && !isLetElsewhere && !habit.name.startsWith("git"))
      ? [{ by: "stopped", habit, remarks }]
      : [];
  });
}

/** The words that several of these remarks have, and few others. */
function sharedWords(remarks: Said[], { withWord }: Project, least = MIN_SESSIONS): string[] {
  const cases = remarks.flatMap((remark) => remark.terms.map((word) => ({ word, use: remark.use })));
  return [...groupBy(cases, ({ word }) => word)].flatMap(([word, own]) => {
    const isOwn = own.length >= STANDS_FOR * (withWord.get(word)?.length ?? 0);
    return isOwn && fullnessOf(word) > 0.5 && countSessions(own) >= least ? word : [];
  });
}

function askedGroups(project: Project): Group[] {
  const asked = project.all.filter(({ stopped }) => !stopped);
  return byHabit(asked, ({ did }) => did).flatMap(([habit, followed]): Group[] => {
    if (!isEnough(followed)) return [];
    const named = followed.filter(({ terms }) => isNamedIn(terms, habit));
    // Checks that run before a commit were not asked for.
    const plain = followed.filter(
      ({ isAll, isReply, ships, terms }) =>
        isAll && !isReply && terms.length >= MIN_WORDS && !(ships && habit.kind === "command"),
    );
    const words = sharedWords(followed, project, 2);
    const alike = plain.filter(({ terms }) => terms.some((word) => words.includes(word)));
    const isExact = followed.every(({ did }) => did?.some(({ name }) => name === habit.name));
    const core = new Set([...named, ...(isExact ? alike : [])]);
    const remarks = followed.filter((remark) => core.has(remark) || (isExact && plain.includes(remark)));
    if (!isEnough(remarks) || countSessions([...core]) < 2) return [];
    // A file that the agent often changes by itself is one that is being worked on.
    const isWorkedOn = habit.kind === "path" && countUnasked(habit, remarks, project) > countSessions(remarks);
    const isProgram = habit.kind === "command" && !habit.name.includes(" ") && !isExact;
    return isWorkedOn || isProgram ? [] : [{ by: "asked", habit, remarks }];
  });
}

/** Each remark joins the first one like it, and is compared only with those that share one of its weightiest words. */
function wordingGroups(remarks: Said[], { weigh }: Project): Group[] {
  const leaders = new Map<string, Said[][]>();
  const groups: Said[][] = [];
  for (const remark of remarks) {
    const likeness = (group: Said[]): number =>
      Math.max(...group.slice(0, 5).map(({ terms }) => likenessOf(remark.terms, terms, weigh)));
    const near = maxBy(new Set(remark.terms.flatMap((word) => leaders.get(word)?.slice(-10) ?? [])), likeness);
    const group = near && likeness(near) >= ALIKE ? near : [];
    if (group.push(remark) === 1) groups.push(group);
    if (group.length <= 5) for (const word of remark.terms) append(leaders, word, group);
  }
  const objects = ({ kind, reworks, isReply, ships }: Said): boolean =>
    kind === "refused" || kind === "undone" || (!ships && (kind === "interrupted" ? !isReply : !isReply && !!reworks));
  return groups
    .filter((own) => isEnough(own) && own.filter(objects).length * 2 > own.length)
    .map((own) => ({ by: "wording", remarks: own }));
}

/** The largest first, and of equals the narrowest. A remark is in at most one. */
function distinct(groups: Group[], taken: Set<Said>): Group[] {
  const size = ({ remarks }: Group): number => countSessions(remarks);
  const length = ({ habit }: Group): number => habit?.name.length ?? 0;
  return groups
    .toSorted((a, b) => size(b) - size(a) || length(b) - length(a))
    .flatMap((group) => {
      const remarks = group.remarks.filter((remark) => !taken.has(remark));
      if (!isEnough(remarks)) return [];
      for (const remark of remarks) taken.add(remark);
      return { ...group, remarks };
    });
}

export function groupsOf(sessions: SessionUse[]): Group[] {
  const all = typedRemarks(sessions);
  const withWord = new Map<string, Said[]>();
  for (const remark of all) for (const word of remark.terms) append(withWord, word, remark);
  const tasks = sessions.map(({ remarks }) => listed(remarks.task ?? ""));
  const project = { all, withWord, sessions, weigh: weightsOf([...all.map(({ terms }) => terms), ...tasks]) };
  const taken = new Set<Said>();
  const byDeed = [...distinct(stoppedGroups(project), taken), ...distinct(askedGroups(project), taken)];
  const rest = all.filter((remark) => !taken.has(remark) && sum(remark.terms, fullnessOf) >= 1.5);
  return [...byDeed, ...wordingGroups(rest, project)];
}
