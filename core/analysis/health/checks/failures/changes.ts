// What became of the line at a failure's cause, and what was done about the failure since.

import { HARNESSES } from "../../../../harnesses";
import type { Instruction } from "../../../../model/failures";
import type { Cause } from "../../../../model/health";
import { firstOf } from "../../../../util/collections";
import { fitsMasked } from "../../../../util/masked-text";
import { baseName, escapeRegExp, scriptNameIn, wholeWords } from "../../../../util/text";
import type { Edit, HarnessEdits } from "../../harness-edits";
import type { Change } from "../../progress";
import { MAX_CAUSE, namesIt } from "./cause";
import { isOutside, markOf } from "./forms";
import type { Group, Time } from "./groups";
import { type Mention, mentionsIn, patternOf } from "./mentions";
import { adviceOf } from "./wording";

/** Where scripts and targets are defined. */
const MANIFESTS = ["package.json", "Makefile", "justfile", "Taskfile.yml", "deno.json", "composer.json"];
/** Reins's own program names many commands, and is aimed at none of them. */
const RULE_HOOKS = HARNESSES.flatMap(({ lessons }) => lessons?.ruleHook?.script ?? []);
const PROSE = /\.(?:md|mdc|markdown|txt)$/i;
const OF_FAILING = /fail|error|instead|missing|exist|exception|pitfall|trigger|失败|失敗/i;
/** A few failures may come before the line is committed. */
const EARLY_SHARE = 0.1;

export interface Place {
  path: string;
  line?: number;
}

/** From 1, or 0 where it is not there. What a hook printed and a rule are only a part of their lines. */
function lineOf(source: string, { text, line, isPart }: Instruction): number {
  const start = text.split(/[\s…]/, 1).join();
  const isIt = (own: string): boolean =>
    isPart
      ? own.includes(text)
      : (own.includes(start) || own.includes("[masked]")) && fitsMasked(wholeWords(own, MAX_CAUSE), text);
  const lines = source.split("\n");
  return line && isIt(lines[line - 1] ?? "") ? line : lines.findIndex(isIt) + 1;
}

/** Where it stands today, be it in another file. Where its file cannot be seen from here, where it stood then. */
export function placeOf(written: Instruction, files: HarnessEdits): Place | undefined {
  const { path, line } = written;
  const { tree, isAway } = files.subject;
  const found = firstOf(path ? [path, ...files.names] : files.names, (name) => {
    const own = lineOf(files.today(name) ?? "", written);
    return own > 0 ? { path: files.pathOf(name), line: own } : undefined;
  });
  if (found || !path || files.today(path) !== undefined) return found;
  return isAway || isOutside(path) || tree.isIgnored(files.pathOf(path))
    ? { path: files.pathOf(path), line }
    : undefined;
}

function editsOf(written: Instruction, files: HarnessEdits, how: "added" | "removed"): Edit[] {
  return files.all().filter(({ name, before, after, isUnseen }) => {
    if (isUnseen || (written.path ?? name) !== name) return false;
    const [had, has] = [lineOf(before(), written) > 0, lineOf(after(), written) > 0];
    return had !== has && has === (how === "added");
  });
}

/** When the line came, and whether the failure began with it. */
export function originOf({ cause, firsts }: Group, files: HarnessEdits): Omit<Cause, "text"> {
  const seenAt = cause?.times.at(-1)?.at ?? 0;
  const added = cause && editsOf(cause, files, "added").findLast(({ at }) => at <= seenAt);
  if (!added) return {};
  const early = firsts.filter(({ at }) => at < added.at).length;
  const hasBefore = files.history.sessions.some(({ startedAt, calls }) => startedAt < added.at && calls > 0);
  return { since: added.at, commit: added.commit, began: hasBefore ? early <= firsts.length * EARLY_SHARE : undefined };
}

const changeBy = (edit: Edit, files: HarnessEdits, { use }: Time): Change => ({
  changedAt: files.dateOf(edit, use),
  commit: edit.commit,
});

/** `times` are the failures that had it in place, the latest first. */
function removals(written: Instruction, times: Time[], files: HarnessEdits): Change[] {
  const [last, first] = [times[0], times.at(-1)];
  if (!last || !first) return [];
  const isThere = placeOf(written, files) !== undefined;
  // One that was taken out and put back was a change only if the failure came back with it.
  const known = editsOf(written, files, "removed").filter(({ at }) => at > first.at && (!isThere || at < last.at));
  if (known.length > 0 || isThere || !written.path) return known.map((edit) => changeBy(edit, files, last));
  const savedAt = files.subject.tree.savedAt(files.pathOf(written.path)) ?? files.afterAll;
  const at = files.dateOf({ name: written.path, at: savedAt, isToday: true }, last.use);
  return [{ changedAt: Math.max(at, last.use.startedAt + 1) }];
}

/** A line that only asks for it once more is no remedy, and neither is a rule that allows what fails. */
function isAimed(mention: Mention, name: string, source: string, group: Group): boolean {
  // In code, a skill's name is as likely to be any other word. A permission rule has it in brackets.
  if (!PROSE.test(name) && (group.kind === "skill" || group.kind === "agent"))
    return mention.text.includes(`(${group.did})`);
  if (!PROSE.test(name))
    return (
      group.kind === "denial" ||
      !/"allow"\s*:\s*\[[^\]]*$/.test(source.slice(0, mention.offset + mention.text.indexOf(mention.rest)))
    );
  const hasWayOut = group.wayOut && mention.text.replaceAll(group.did, "").includes(group.wayOut.form);
  return (
    namesIt(mention, group) &&
    Boolean(!mention.asks || hasWayOut || OF_FAILING.test(mention.text) || /pitfalls/i.test(name))
  );
}

/** The lines of a file that speak against the habit. */
function remediesIn(source: string, name: string, group: Group): string[] {
  const { kind, said, wayOut } = group;
  const isGeneral = kind === "shell" || kind === "hook_block" || group.isIndirect;
  const telling = [
    adviceOf(group),
    kind === "hook_block" ? said : kind === "shell" && group.name,
    kind === "shell" && "nomatch",
  ];
  // To name the working form alone is enough where it is more than the failing one with a word left out.
  if (wayOut && wayOut.kind !== "command" && !group.did.includes(wayOut.form)) telling.push(`\`${wayOut.form}\``);
  // Many lines name a module. One that is about its being missing says so, or says what to do.
  const isOfLack = (line: string): boolean =>
    group.isIndirect === true &&
    line.includes(group.name ?? group.did) &&
    (OF_FAILING.test(line) || /\binstall|\bfirst\b/i.test(line));
  const worded = source
    .split("\n")
    .filter((line) => isOfLack(line) || telling.some((words) => words && line.includes(words)));
  const named = isGeneral && !wayOut ? [] : mentionsIn(source, patternOf(group));
  return [...worded, ...named.filter((one) => isAimed(one, name, source, group)).map(({ text }) => text)].map((line) =>
    line.trim(),
  );
}

function remedies(group: Group, files: HarnessEdits): Change[] {
  const { firsts, times } = group;
  return files.all().flatMap((edit) => {
    const { name, at, before, after, isUnseen } = edit;
    const added = at > (times[0]?.at ?? 0) && !RULE_HOOKS.includes(name) ? remediesIn(after(), name, group) : [];
    const [old, today] = added.length > 0 ? [before(), files.today(name) ?? ""] : ["", ""];
    const fresh = added.filter((line) => !old.includes(line) && today.includes(line));
    if (fresh.length === 0) return [];
    const marks = fresh.map(markOf);
    const withIt = firsts.findIndex(({ failure }) => marks.some((mark) => failure.seen?.includes(mark)));
    const lastWithout = withIt < 0 ? firsts.at(-1) : firsts[withIt - 1];
    // With no older text on record, only what the sessions were sent shows that it is new, or else that it names the habit.
    if (
      !lastWithout ||
      (isUnseen && !fresh.some((line) => line.includes(group.did) || line.includes(group.name ?? group.did)))
    )
      return [];
    const change = changeBy(edit, files, lastWithout);
    return { ...change, changedAt: Math.min(change.changedAt ?? at, (firsts[withIt]?.use.startedAt ?? Infinity) - 1) };
  });
}

function hookEdits({ did, said, times }: Group, files: HarnessEdits): Change[] {
  const [script, first] = [scriptNameIn(did), times[0]?.at ?? 0];
  const written = JSON.stringify(did).slice(1, -1).replace(/ ?…$/, "");
  const { tree, files: all } = files.subject;
  const isNowExecutable = all.some(({ path }) => baseName(path) === script && tree.isExecutable(path));
  const isMissing = /no such file|not found|cannot find|can.t open/i.test(said) && said.includes(script ?? did);
  const edits = files.all().filter(({ name, at, before, after, isUnseen }) => {
    if (at <= first) return false;
    if (baseName(name) === script) return !isUnseen || isMissing;
    return before().includes(written) && !after().includes(written);
  });
  const changes = edits.map(({ at, commit }): Change => ({ changedAt: at, commit }));
  return isNowExecutable && /permission denied/i.test(said) ? [...changes, { changedAt: files.afterAll }] : changes;
}

/** What was missing has been put there since. */
function supplies({ kind, did, name = did, times }: Group, files: HarnessEdits): Change[] {
  const { tree, parts } = files.subject;
  const defined = new RegExp(`^\\s*"?${escapeRegExp(name)}"?\\s*:|[{,] ?"${escapeRegExp(name)}": ?"`, "m");
  const places = {
    path: () => [files.pathOf(did)],
    script: () => MANIFESTS.filter((own) => defined.test(files.today(own) ?? "")).map((own) => files.pathOf(own)),
    skill: () =>
      parts.flatMap((part) => (part.name === did && ["skill", "command"].includes(part.kind) ? part.path : [])),
    agent: () => parts.flatMap((part) => (part.name === did && part.kind === "agent" ? part.path : [])),
  }[String(kind)];
  const last = times.at(-1)?.at ?? 0;
  const worked = files.history.sessions.find((use) => use.startedAt > last && use.worked.includes(markOf(did)));
  return (places?.() ?? []).flatMap((path) => {
    const savedAt = tree.savedAt(path) ?? 0;
    return savedAt > last ? { changedAt: Math.min(savedAt, (worked?.startedAt ?? Infinity) - 1) } : [];
  });
}

/** The first change after which it did not fail again, or else the latest. */
export function changeOf(group: Group, files: HarnessEdits): Change | undefined {
  if (files.subject.isAway) return undefined;
  const { kind, cause, rule, firsts } = group;
  const changes = [
    ...(cause ? removals(cause, cause.times, files) : []),
    ...(rule ? removals(rule, firsts.toReversed(), files) : []),
    ...(kind === "hook_crash" || kind === "hook_block" ? hookEdits(group, files) : supplies(group, files)),
    ...(kind === "hook_crash" ? [] : remedies(group, files)),
  ].sort((a, b) => (a.changedAt ?? 0) - (b.changedAt ?? 0));
  const lastStart = Math.max(...firsts.map(({ use }) => use.startedAt));
  return changes.find(({ changedAt = 0 }) => changedAt > lastStart) ?? changes.at(-1);
}
