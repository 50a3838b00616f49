// What the harness says today of a correction, and whether people still have to make it.

import type { HarnessFile } from "../../../../model/evidence";
import type { Progress } from "../../../../model/health";
import type { History, Subject } from "../../../../model/interfaces/check";
import type { Deed } from "../../../../model/remarks";
import type { SessionUse } from "../../../../model/session-use";
import { groupBy, maxBy, sum } from "../../../../util/collections";
import { escapeRegExp } from "../../../../util/text";
import { type Naming, namingsIn } from "../../namings";
import { type Occasion, progressOf } from "../../progress";
import { isNamedIn, isPath, isWide, markOf, namesOf, programOf, startOfCommand } from "./deeds";
import { commonWords, type Group } from "./groups";
import { fullnessOf, likenessOf, wordsOf } from "./wording";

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
    kind === "path" ? "i" : "",
  );
}

/** 2 where a text surely speaks of the correction, and 1 where it does if it was written in answer to it. */
function closenessTo({ by, habit, remarks }: Group): (text: string) => number {
  const common = commonWords(remarks);
  const pattern = habit && patternOf(habit);
  const start =
    by === "stopped" && habit.kind === "command" ? patternOf({ ...habit, name: startOfCommand(habit) }) : undefined;
  const isFile = habit !== undefined && isPath(habit) && !isWide(habit);
  // A folder's name or a command's last word may be an everyday word.
  const isKnownByName = habit !== undefined && (isFile || isNamedIn(common, habit));
  const isTelling = isKnownByName && isPath(habit) && namesOf(habit).join("").length >= TELLING_NAME;
  return (text) => {
    if (pattern?.test(text)) return 2;
    const words = wordsOf(text);
    const shared = common.filter((word) => words.includes(word));
    const share = sum(shared, fullnessOf) / (sum(common, fullnessOf) || 1);
    const isNamed = isKnownByName && isNamedIn(words, habit);
    if ((isNamed && isTelling) || (share >= 0.75 && sum(shared, fullnessOf) >= 1.5)) return 2;
    return Number(isNamed || start?.test(text) || (share >= 0.4 && sum(shared, fullnessOf) >= 1));
  };
}

function hasMark(marks: string | undefined, habit: Deed | undefined): boolean {
  return habit !== undefined && ` ${marks} `.includes(` ${markOf(habit)} `);
}

/** Whether the session shows the agent getting it right, or at least being where it could have gone wrong. */
function hadOccasion(
  { remarks: own, calls }: SessionUse,
  { by, habit, instead, remarks }: Group,
  fix?: Naming,
): boolean {
  if ([habit, instead].some((deed) => hasMark(own.unasked, deed)) || hasMark(own.blocked, habit)) return true;
  if (!fix || instead) return false;
  const isLikeWork = own.changesFiles || (calls > 0 && !remarks[0]?.use.remarks.changesFiles);
  // What a hook does for the agent is not among its calls.
  if (by === "asked") return isLikeWork && ENFORCING.includes(fix.file.role);
  return habit?.kind === "command" ? hasMark(own.unasked, { ...habit, name: programOf(habit) }) : isLikeWork;
}

function occasionsOf(group: Group, { sessions }: History, fix?: Naming): Occasion[] {
  const failed = new Map(group.remarks.map((remark) => [remark.use.root, remark]));
  return [...groupBy(sessions, ({ root }) => root)].flatMap(([root, forks]) => {
    const remark = failed.get(root);
    const use = remark?.use ?? forks.find((own) => hadOccasion(own, group, fix));
    return use ? { at: remark?.at ?? use.startedAt, failed: !!remark, lacksChange: fix?.isMissingIn(use) } : [];
  });
}

export interface Standing {
  /** The line that was written for it, or else an instruction that was there and did not help. */
  naming?: Naming;
  /** In how many of the sessions with the correction that line was there. */
  despite: number;
  progress: Progress;
}

export function standingOf(group: Group, { files }: Subject, history: History): Standing {
  const { by, remarks } = group;
  const closeness = closenessTo(group);
  const own = files.filter(({ role }) => [...STANDING, ...ENFORCING, "skill"].includes(role));
  const namings = namingsIn(own, history, ({ text }, { role }) => {
    const isPermission = role === "settings" && PERMISSION_RULE.test(text);
    return !(isPermission && by !== "stopped") && closeness(text) > Number(role === "skill");
  });
  const [first, last] = [remarks[0]?.at ?? 0, remarks.at(-1)?.at ?? 0];
  const changedAt = ({ change }: Naming): number => change?.changedAt ?? 0;
  const asks = ({ file, text, isInCodeBlock }: Naming): boolean =>
    STANDING.includes(file.role) && !isInCodeBlock && !REFERENCE.test(text) && closeness(text) === 2;
  const isAimed = (naming: Naming): boolean =>
    ENFORCING.includes(naming.file.role) || (!naming.isInCodeBlock && !REFERENCE.test(naming.text));
  const since = namings.filter((naming) => changedAt(naming) > last && isAimed(naming));
  const tried = namings.filter((naming) => changedAt(naming) > first && asks(naming));
  const common = commonWords(remarks);
  const fit = ({ text }: Naming): number => closeness(text) + likenessOf(wordsOf(text), common, fullnessOf);
  const earliest = Math.min(...since.map(changedAt));
  const fix =
    maxBy(
      since.filter((naming) => changedAt(naming) === earliest),
      fit,
    ) ?? maxBy(tried, changedAt);
  const naming = fix ?? maxBy(namings.filter(asks), fit);
  const despite = new Set(remarks.flatMap(({ use }) => (naming && !naming.isMissingIn(use) ? use.root : []))).size;
  return { naming, despite, progress: progressOf(occasionsOf(group, history, fix), fix?.change) };
}
