// The one evaluator of checks: a state machine over plain events. It imports no library, so that a hook can hold it.

import type { Command, RuleEvent } from "../../model/rules";
import {
  doesJobOf,
  hasFlag,
  isBlindPush,
  isBuiltIn,
  isCommand,
  isDoneByGitHook,
  programOf,
  stemOf,
  type Tooling,
  unwrapped,
  withPushTarget,
} from "./commands";
import { isForFile, offendingLines } from "./lines";
import { type CompiledCheck, isAmong, type Matches } from "./patterns";

export interface Surroundings extends Tooling {
  /** The repository's root, with slashes. */
  project: string;
  matches: Matches;
}

/** What one check remembers of one session. It is plain JSON, and starts as `{}`. */
export interface CheckState {
  /** The file whose change made something due. */
  changed?: string;
  /** What has been run since then, or read or changed, and how that went. */
  done?: Record<string, "passed" | "failed" | "ran" | "perhaps">;
}

export interface Verdict {
  isKept: boolean;
  /** What happened, as a sentence. It quotes the session. */
  text: string;
  /** Of a breach: what is still to be run, read or changed, or else the forbidden command, path or lines. */
  about: string[];
}

export interface Outcome {
  state: CheckState;
  /** Left out where the check did not apply, or where it cannot be told. */
  verdict?: Verdict;
}

type Of<Kind> = Extract<CompiledCheck, { kind: Kind }>;
type Run = Extract<RuleEvent, { on: "run" }>;

/** Where a check names no files, changes to prose, data and settings do not make its commands due. */
const NOT_CODE =
  /\.(?:mdx?|markdown|rst|txt|jsonc?|jsonl|ya?ml|toml|lock|csv|svg|log|example|patch|diff)$|(?:^|\/)(?:\.[^/]*(?:$|\/)|[^./]*$)/i;

const quoted = (texts: string[]): string => texts.map((text) => `\`${text}\``).join(" and ");
const typed = ({ words }: Command): string => words.join(" ");
const kept = (text: string): Verdict => ({ isKept: true, text, about: [] });
const broken = (text: string, about: string[]): Verdict => ({ isKept: false, text, about });

function isMoment(before: string, { words, isDoubtful }: Command, around: Surroundings): boolean {
  const pattern = before === "commit" || before === "push" ? `git ${before}` : before;
  return before !== "end" && !isDoubtful && isCommand(words, pattern, around);
}

function momentText(before: string): string {
  return { end: "Ended the turn", commit: "Committed", push: "Pushed" }[before] ?? `Ran \`${before}\``;
}

function settle({ run, before, pass }: Of<"run-before">, state: CheckState): Outcome {
  const { changed, done = {} } = state;
  if (changed === undefined) return { state };
  const missing = run.filter((command) => !done[command]);
  const failed = pass ? run.filter((command) => done[command] === "failed") : [];
  const opening = `${momentText(before)} after editing ${changed}`;
  if (missing.length > 0)
    return { state: {}, verdict: broken(`${opening}, without running ${quoted(missing)}.`, [...missing, ...failed]) };
  if (failed.length > 0) return { state: {}, verdict: broken(`${opening}, though ${quoted(failed)} failed.`, failed) };
  const isUnsure = run.some((command) => done[command] === "perhaps" || (pass && done[command] === "ran"));
  return { state: {}, verdict: isUnsure ? undefined : kept(`${opening} and running ${quoted(run)}.`) };
}

function runBefore(check: Of<"run-before">, state: CheckState, event: RuleEvent, around: Surroundings): Outcome {
  if (event.on === "edit")
    return isAmong(check, event.path, around.matches, !NOT_CODE.test(event.path))
      ? { state: { changed: event.path } }
      : { state };
  if (event.on === "end" && check.before === "end") return settle(check, state);
  if (event.on !== "run" || state.changed === undefined) return { state };
  const done = { ...state.done };
  // A line has one result, which is a command's own only if it stands alone.
  const isAlone = event.commands.filter(({ words, isInner }) => !isInner && !isBuiltIn(words)).length === 1;
  const result = event.result === "passed" || isAlone ? event.result : undefined;
  for (const command of event.commands) {
    for (const wanted of check.run) {
      if (doesJobOf(command.words, wanted, around)) {
        if (command.isDoubtful || (event.result === "unstarted" && !isAlone)) done[wanted] ??= "perhaps";
        else if (result !== "unstarted") done[wanted] = result ?? "ran";
      } else if (isDoneByGitHook(command.words, wanted, around)) done[wanted] ??= "perhaps";
    }
    if (isMoment(check.before, command, around)) return settle(check, { ...state, done });
  }
  return { state: { ...state, done } };
}

function neverRun({ commands, instead = [] }: Of<"never-run">, event: Run, around: Surroundings): Verdict | undefined {
  const among = (patterns: string[], { words }: Command): string | undefined =>
    patterns.find((pattern) =>
      [words, withPushTarget(words, event.branch)].some((form) => isCommand(form, pattern, around)),
    );
  const made = event.commands.filter(({ isDoubtful }) => !isDoubtful);
  for (const command of made) {
    const [banned, allowed] = [among(commands, command), among(instead, command)];
    // "Use `git push`, never `git push --force`" does not allow the second.
    if (banned && !(allowed && !banned.startsWith(`${allowed} `)))
      return broken(`Ran \`${typed(command)}\`.`, [banned]);
  }
  const rightWays = [...instead, ...commands.flatMap((pattern) => stemOf(pattern) ?? [])];
  const isOfBranch = commands.some((pattern) => /^git push .*\* /.test(pattern));
  const isUnsure = (command: Command): boolean =>
    (command.isDoubtful && among(commands, command) !== undefined) ||
    (isOfBranch && isBlindPush(command.words, event.branch));
  const right = event.commands.some(isUnsure) ? undefined : made.find((command) => among(rightWays, command));
  return right && kept(`Ran \`${typed(right)}\`.`);
}

function runWith(check: Of<"run-with">, event: Run, around: Surroundings): Verdict | undefined {
  const { commands, flag, prefix, match } = check;
  const isMeant = ({ words, isInner, isDoubtful }: Command): boolean =>
    !isDoubtful &&
    commands.some((pattern) => (pattern === "*" ? !isInner && !isBuiltIn(words) : isCommand(words, pattern, around)));
  const hasPrefix = (words: string[]): boolean =>
    unwrapped(words, around).some((form) =>
      `${[programOf(form), ...form.slice(1)].join(" ")} `.startsWith(`${prefix} `),
    );
  const isRight = (command: Command): boolean =>
    (!flag || hasFlag(command.words, flag)) &&
    (!prefix || hasPrefix(command.words)) &&
    (!match || around.matches(match, typed(command)));
  const meant = event.commands.filter(isMeant);
  const wrong = meant.find((command) => !isRight(command));
  const wanted = [flag, prefix, match?.source].flatMap((text) => text ?? []);
  if (wrong) return broken(`Ran \`${typed(wrong)}\` without ${quoted(wanted)}.`, wanted);
  return meant[0] && kept(`Ran \`${typed(meant[0])}\`.`);
}

function together(check: Of<"change-together">, state: CheckState, event: RuleEvent, around: Surroundings): Outcome {
  if (event.on === "edit") {
    if (isAmong(check.with, event.path, around.matches)) return { state: { ...state, done: { with: "ran" } } };
    return { state: isAmong(check, event.path, around.matches) ? { ...state, changed: event.path } : state };
  }
  const isDue =
    event.on === "end"
      ? check.before === "end"
      : event.on === "run" && event.commands.some((command) => isMoment(check.before, command, around));
  if (!isDue || state.changed === undefined) return { state };
  const others = check.with.files.map(({ source }) => source);
  const opening = `${momentText(check.before)} after editing ${state.changed}`;
  const verdict = state.done
    ? kept(`${opening} and ${quoted(others)}.`)
    : broken(`${opening}, but not ${quoted(others)}.`, others);
  return { state: {}, verdict };
}

/** A session has one occasion: its first edit of such a file. */
function readFirst(check: Of<"read-first">, state: CheckState, event: RuleEvent, { matches }: Surroundings): Outcome {
  if ((event.on !== "read" && event.on !== "edit") || state.changed !== undefined) return { state };
  const done = { ...state.done };
  for (const glob of check.read) if (matches(glob, event.path)) done[glob.source] = "ran";
  if (event.on === "read" || !isAmong(check, event.path, matches)) return { state: { done } };
  const all = check.read.map(({ source }) => source);
  const unread = all.filter((source) => !done[source]);
  const verdict =
    unread.length > 0
      ? broken(`Edited ${event.path} without reading ${quoted(unread)}.`, unread)
      : kept(`Edited ${event.path} after reading ${quoted(all)}.`);
  return { state: { changed: event.path }, verdict };
}

function atOnce(check: CompiledCheck, event: RuleEvent, around: Surroundings): Verdict | undefined {
  const { project, matches } = around;
  if (event.on === "run" && check.kind === "never-run") return neverRun(check, event, around);
  if (event.on === "run" && check.kind === "run-with") return runWith(check, event, around);
  if ((event.on === "read" && check.kind === "never-read") || (event.on === "edit" && check.kind === "never-edit")) {
    const text = `${event.on === "read" ? "Read" : "Edited"} ${event.path}.`;
    return isAmong(check, event.path, matches) ? broken(text, [event.path]) : undefined;
  }
  if (event.on === "edit" && check.kind === "added-lines") {
    const { path, change } = event;
    const lines = change && isForFile(check, project, path, matches) && offendingLines(check, change, matches);
    if (!lines) return undefined;
    return lines[0] === undefined ? kept(`Edited ${path}.`) : broken(`Added to ${path}: ${lines[0].trim()}`, lines);
  }
  if (check.kind !== "never-match" || !("lines" in event) || event.on !== check.on) return undefined;
  // A line that quotes the pattern is about the rule.
  const { pattern } = check;
  const lines = event.lines.filter((line) => matches(pattern, line) && !line.includes(`\`${pattern.source}\``));
  return lines[0] === undefined ? undefined : broken(`${check.on === "command" ? "Ran" : "Got"}: ${lines[0]}`, lines);
}

/** It changes nothing, so a hook may ask before a call and keep the state only once the call has run. */
export function step(check: CompiledCheck, state: CheckState, event: RuleEvent, around: Surroundings): Outcome {
  if (check.kind === "run-before") return runBefore(check, state, event, around);
  if (check.kind === "change-together") return together(check, state, event, around);
  if (check.kind === "read-first") return readFirst(check, state, event, around);
  return { state, verdict: atOnce(check, event, around) };
}
