// What the client knows about particular programs.

import type { Word } from "unbash";
import { hasGlob } from "./shell-parts";

function names(text: string): Set<string> {
  return new Set(text.split(/\s+/));
}

/** An allow rule looks past these, and past no other assignment. */
export const HARMLESS_VARIABLES =
  names(`GOEXPERIMENT GOOS GOARCH CGO_ENABLED GO111MODULE RUST_BACKTRACE RUST_LOG NODE_ENV
  PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME CHARSET TERM COLORTERM NO_COLOR
  FORCE_COLOR TZ LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS`);
/** The acceptEdits mode lets these run. */
export const FILE_EDITORS = names("mkdir touch rm rmdir mv cp sed");
const FILE_READERS = names("ls cat head tail wc diff stat du cd find grep rg sort uniq cut nl file tac");
const TAKE_NO_FILES = names("echo pwd which true false sleep whoami id uname basename dirname tr seq test [");
const GIT_READERS = names("status log diff show blame ls-files rev-parse shortlog describe merge-base rev-list grep");
const GIT_LISTING =
  /^(branch( (-a|-r|-v|-vv|--all|--list|--show-current))*|remote( -v)?|tag( -l| --list)?|stash list|worktree list)$/;
const FIND_ACTIONS = /^-(exec|execdir|ok|okdir|delete|fprint0?|fprintf|fls)$/;
const COMMAND_RUNNERS = names("watch setsid ionice flock");

/** Each with its options that take a value. Any rule looks past these. */
const WRAPPERS = new Map([
  ["timeout", ["-k", "-s", "--kill-after", "--signal"]],
  ["nice", ["-n"]],
  ["stdbuf", ["-i", "-o", "-e"]],
  ...["time", "nohup", "command", "builtin", "noglob"].map((name): [string, string[]] => [name, []]),
]);
/** Only a deny or an ask rule looks past these. */
const LAUNCHERS = new Map([
  ...WRAPPERS,
  ["sudo", ["-u", "-g", "-D"]],
  ["doas", ["-u"]],
  ["env", ["-u", "-C"]],
  ["watch", ["-n"]],
  ["ionice", ["-c", "-n"]],
  ["strace", ["-e", "-o"]],
  ["flock", ["-w"]],
  ...["exec", "setsid"].map((name): [string, string[]] => [name, []]),
]);

function within(words: Word[], outer: Map<string, string[]>): Word[] {
  const valueAt = (index: number): string => words[index]?.value ?? "";
  let start = 0;
  for (let valued = outer.get(valueAt(0)); valued; valued = outer.get(valueAt(start))) {
    const name = valueAt(start);
    let next = start + 1;
    if (name === "command" && /^-v$/i.test(valueAt(next))) break;
    while (/^(-|\w+=)/.test(valueAt(next))) next += valued.includes(valueAt(next)) ? 2 : 1;
    if (name === "timeout" || name === "flock") next++;
    if (next >= words.length) break;
    start = next;
  }
  return words.slice(start);
}

/** The command that a wrapper such as `timeout 5` runs. */
export function unwrapped(words: Word[]): Word[] {
  return within(words, WRAPPERS);
}

export function launched(words: Word[]): Word[] {
  return within(words, LAUNCHERS);
}

/** These run other commands, so only a rule that spells out the whole line allows them. */
export function needsExactRule([name = "", ...args]: string[]): boolean {
  return COMMAND_RUNNERS.has(name) || (name === "find" && args.some((arg) => FIND_ACTIONS.test(arg)));
}

export function isReadOnly(words: Word[]): boolean {
  const values = words.map(({ value }) => value);
  const [name = "", ...args] = values;
  // A glob could become one of the flags with which these write.
  if (needsExactRule(values) || (["find", "sort", "sed", "git"].includes(name) && words.some(hasGlob))) return false;
  if (name === "git")
    return (
      !args.some((arg) => arg.startsWith("--output")) &&
      (GIT_READERS.has(args[0] ?? "") || GIT_LISTING.test(args.join(" ")))
    );
  if (name === "sed")
    return args[0] === "-n" && /^\d+(,\d+)?p$/.test(args[1] ?? "") && !args.slice(2).some((arg) => arg.startsWith("-"));
  if (name === "sort" && args.some((arg) => /^(-o|--output)/.test(arg))) return false;
  return FILE_READERS.has(name) || TAKE_NO_FILES.has(name);
}

/** The files that a command of a known program reads or writes. */
export function filesNamed(words: Word[]): { reads: Word[]; writes: Word[] } {
  const [name = "", ...args] = words.map(({ value }) => value);
  const operands = words.slice(1).filter(({ value }) => !value.startsWith("-"));
  const firstOption = args.findIndex((arg) => arg.startsWith("-"));
  const starts = words.slice(1, firstOption < 0 ? undefined : firstOption + 1);
  const files = name === "find" ? starts : ["grep", "rg", "sed"].includes(name) ? operands.slice(1) : operands;
  if (name === "tee" || (FILE_EDITORS.has(name) && !isReadOnly(words)))
    return { reads: name === "cp" || name === "mv" ? files.slice(0, -1) : [], writes: files };
  return { reads: FILE_READERS.has(name) || name === "sed" ? files : [], writes: [] };
}
