// What the client knows about particular programs.

import type { Word } from "unbash";

export function names(text: string): Set<string> {
  return new Set(text.split(/\s+/));
}

/** An allow rule looks past these, and past no other assignment. */
export const HARMLESS_VARIABLES =
  names(`GOEXPERIMENT GOOS GOARCH CGO_ENABLED GO111MODULE RUST_BACKTRACE RUST_LOG NODE_ENV
  PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME CHARSET TERM COLORTERM NO_COLOR
  FORCE_COLOR TZ LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS`);
/** The acceptEdits mode lets these run. */
export const FILE_EDITORS = names("mkdir touch rm rmdir mv cp sed");
export const FILE_READERS =
  names(`ls cat head tail wc diff stat du cd find grep egrep fgrep rg fd jq sort uniq cut nl file tac
  tree sha256sum sha1sum md5sum strings hexdump od paste column rev fold fmt comm cmp expand base64 tsort pr`);
const PATTERN_FIRST = names("grep egrep fgrep rg fd jq sed");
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

/** A `sed` that only prints lines by their numbers. */
export function printsLines([name, flag, script = "", ...files]: string[]): boolean {
  return (
    name === "sed" && flag === "-n" && /^(\d+(,\d+)?p;?)+$/.test(script) && !files.some((file) => file.startsWith("-"))
  );
}

/** The files that a command of a known program reads or writes. */
export function filesTouched(words: Word[]): { reads: Word[]; writes: Word[] } {
  const [name = "", ...args] = words.map(({ value }) => value);
  const operands = words.slice(1).filter(({ value }) => !value.startsWith("-"));
  const firstOption = args.findIndex((arg) => arg.startsWith("-"));
  const starts = words.slice(1, firstOption < 0 ? undefined : firstOption + 1);
  const files = name === "find" ? starts : PATTERN_FIRST.has(name) ? operands.slice(1) : operands;
  if (name === "tee" || (FILE_EDITORS.has(name) && !printsLines([name, ...args])))
    return { reads: name === "cp" || name === "mv" ? files.slice(0, -1) : [], writes: files };
  return { reads: FILE_READERS.has(name) || name === "sed" ? files : [], writes: [] };
}
