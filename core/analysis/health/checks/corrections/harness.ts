// What the harness says today of a correction, and whether people still have to make it.

import type { HarnessFile } from "../../../../model/evidence";
import type { Progress } from "../../../../model/health";
import { countSessions, type History } from "../../../../model/interfaces/check";
import type { Deed } from "../../../../model/remarks";
import type { SessionUse } from "../../../../model/session-use";
import { groupBy, maxBy, sum } from "../../../../util/collections";
import { escapeRegExp } from "../../../../util/text";
import { fullnessOf, likenessOf, wordsOf } from "../../../../util/words";
import type { HarnessEdits } from "../../harness-edits";
import { type Change, type Occasion, progressOf } from "../../progress";
import { mentionsIn } from "../failures/mentions";
import { isNamedIn, isPath, isWide, markOf, namesOf, programOf, startOfCommand } from "./deeds";
import { commonWords, type Group } from "./groups";
import { type Naming, namingsIn } from "./namings";

const STANDING: HarnessFile["role"][] = ["instructions", "rule", "memory", "output_style", "pitfalls"];
const ENFORCING: HarnessFile["role"][] = ["settings", "hook_script", "lint_rules"];
/** A name of so many letters means the thing wherever it stands. */
const TELLING_NAME = 6;
/** A line in a list of commands or files describes the thing, and asks for nothing. */
const REFERENCE = /^(?:\||#|(?:[-*+] |\d+\. )?\**`[^`]+`\**\s*(?:$|[-–—:(#]))/;
const PERMISSION_RULE = /^[\w-]+\(.*\)$/;

function patternOf({ kind, name }: Deed): RegExp {
  const own = escapeRegExp(name.replace(/^\*+\/?/, "")).replace(/ (?:run )?/g, " +(?:run +)?");
  return new RegExp(
    `${name.startsWith("*.") ? "" : "(?<![\\w-])"}${own}${name.endsWith("/") ? "" : "(?![\\w-])"}`,
    kind === "path" ? "gi" : "g",
  );
}

/** 2 where a text surely speaks of the correction, and 1 where it does if it was written in answer to it. */
function closenessTo({ by, habit, remarks }: Group): (text: string) => number {
  const common = commonWords(remarks);
  const full = common.filter((word) => fullnessOf(word) > 0.5);
  const pattern = habit && patternOf(habit);
  const start =
    by === "stopped" && habit.kind === "command" ? patternOf({ ...habit, name: startOfCommand(habit) }) : undefined;
  const isFile = habit !== undefined && isPath(habit) && !isWide(habit);
  // A folder's name or a command's last word may be an everyday word.
  const isKnownByName = habit !== undefined && (isFile || isNamedIn(common, habit));
  const isTelling = isKnownByName && isPath(habit) && namesOf(habit).join("").length >= TELLING_NAME;
  return (text) => {
    if (pattern && text.search(pattern) >= 0) return 2;
    const words = wordsOf(text);
    const shared = full.filter((word) => words.includes(word));
    const share = sum(shared, fullnessOf) / (sum(full, fullnessOf) || 1);
    const isNamed = isKnownByName && isNamedIn(words, habit);
    if ((isNamed && isTelling) || (share >= 0.75 && sum(shared, fullnessOf) >= 1.5)) return 2;
    return Number(
      isNamed ||
        (start !== undefined && text.search(start) >= 0) ||
        (share >= 0.5 && shared.length >= Math.min(2, full.length)),
    );
  };
}

type Fix = Change & { isEnforced?: boolean };

function hasMark(marks: string | undefined, habit: Deed | undefined): boolean {
  return habit !== undefined && ` ${marks} `.includes(` ${markOf(habit)} `);
}

/** Whether the session shows the agent getting it right, or at least being where it could have gone wrong. */
function hadOccasion({ remarks: own, calls }: SessionUse, { by, habit, instead, remarks }: Group, fix?: Fix): boolean {
  if ([habit, instead].some((deed) => hasMark(own.unasked, deed)) || hasMark(own.blocked, habit)) return true;
  if (!fix || instead) return false;
  const isLikeWork = own.changesFiles || (calls > 0 && !remarks[0]?.use.remarks.changesFiles);
  // What a hook does for the agent is not among its calls.
  if (by === "asked") return isLikeWork && !!fix.isEnforced;
  return habit?.kind === "command" ? hasMark(own.unasked, { ...habit, name: programOf(habit) }) : isLikeWork;
}

function occasionsOf(group: Group, { sessions }: History, fix?: Fix): Occasion[] {
  const failed = new Map(group.remarks.map((remark) => [remark.use.root, remark]));
  return [...groupBy(sessions, ({ root }) => root)].flatMap(([root, forks]) => {
    const remark = failed.get(root);
    const use = remark?.use ?? forks.find((own) => hadOccasion(own, group, fix));
    return use
      ? { at: remark?.at ?? use.startedAt, failed: !!remark, lacksChange: use.startedAt < (fix?.changedAt ?? 0) }
      : [];
  });
}

/** The lines of a text that tell the agent to run what people stop. */
function askingLines({ by, habit }: Group, source: string): string[] {
  const mentions = by === "stopped" && habit.kind === "command" ? mentionsIn(source, patternOf(habit)) : [];
  return mentions.flatMap(({ asks, form, text }) =>
    asks && form === "span" && !REFERENCE.test(text.trim()) ? text.trim() : [],
  );
}

/** The last edit that took out such a line. */
function removalOf(group: Group, edits: HarnessEdits, last: SessionUse): Change | undefined {
  const edit = edits.all().findLast(({ name, at, before }) => {
    const asking = at > last.startedAt && name.endsWith(".md") ? askingLines(group, before()) : [];
    return asking.some((line) => !edits.today(name)?.includes(line));
  });
  return edit && { changedAt: edits.dateOf(edit, last), commit: edit.commit };
}

export interface Standing {
  /** The line that was written for it, or else an instruction that was there and did not help. */
  naming?: Naming;
  /** That line asks for what people stop. */
  isCause: boolean;
  /** In how many of the sessions with the correction it is known to have been there. */
  despite: number;
  progress: Progress;
}

function standingLines(group: Group, edits: HarnessEdits, last: SessionUse): { all: Naming[]; sure: Naming[] } {
  const closeness = closenessTo(group);
  const common = commonWords(group.remarks);
  const fit = ({ text }: Naming): number => closeness(text) + likenessOf(wordsOf(text), common, fullnessOf);
  const all = namingsIn(edits, last, ({ text, isInCodeBlock }, { role }) => {
    if (ENFORCING.includes(role)) return (group.by === "stopped" || !PERMISSION_RULE.test(text)) && closeness(text) > 0;
    // Skills are many and about other things, so only the deed's own name counts in one.
    const isRead = STANDING.includes(role) || (role === "skill" && !!group.habit && text.includes(group.habit.name));
    return isRead && !isInCodeBlock && !REFERENCE.test(text) && closeness(text) > 0;
  }).sort((a, b) => fit(b) - fit(a));
  return { all, sure: all.filter(({ file, text }) => STANDING.includes(file.role) && closeness(text) === 2) };
}

export function standingOf(group: Group, edits: HarnessEdits): Standing {
  const { remarks } = group;
  const [first, last] = [remarks[0], remarks.at(-1)];
  if (!first || !last) return { isCause: false, despite: 0, progress: progressOf([]) };
  const { all, sure } = standingLines(group, edits, last.use);
  const changedAt = ({ change }: Naming): number => change?.changedAt ?? 0;
  const despiteOf = ({ knownSince }: Naming): number =>
    countSessions(remarks.filter(({ use }) => use.startedAt >= knownSince));
  const causes = sure.filter(
    (own) => despiteOf(own) * 2 > countSessions(remarks) && askingLines(group, own.file.text).includes(own.text),
  );
  const since = all.filter((own) => changedAt(own) > last.use.startedAt);
  const tried = sure.filter((own) => changedAt(own) > first.at && !causes.includes(own));
  const written = maxBy(since, (own) => -changedAt(own)) ?? maxBy(tried, changedAt);
  // Where lines disagree, none is surely the cause.
  const cause = !written && causes.length === sure.length ? causes[0] : undefined;
  const naming = written ?? sure.find((own) => !causes.includes(own)) ?? cause;
  const fix = written
    ? { ...written.change, isEnforced: ENFORCING.includes(written.file.role) }
    : removalOf(group, edits, last.use);
  return {
    naming,
    isCause: cause !== undefined,
    despite: naming ? despiteOf(naming) : 0,
    progress: progressOf(
      occasionsOf(group, edits.history, fix),
      fix && { changedAt: fix.changedAt, commit: fix.commit },
    ),
  };
}
