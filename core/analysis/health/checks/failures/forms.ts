// The forms in which calls are compared: a command by its leading words, and a path from the checkout's root.

import type { Session } from "../../../../model/session";
import { digest } from "../../../../util/digest";
import { pathBelow, resolveFrom, withSlashes } from "../../../../util/recorded-paths";
import { shellSteps } from "../../../../util/shell-steps";
import { baseName } from "../../../../util/text";

export type Words = string[];

const MAX_COMMAND = 4000;
const MAX_HEAD = 4;
const MAX_WHOLE = 8;
const KEYWORD = /^(?:\w+=.*|\d+[sm]?|sudo|env|time|exec|do|then|else|while|until|if|[!{}])$/;
const PLAIN = /^[\p{L}][\p{L}\d:_-]*$/u;
/** What these are given is data, and not a task. */
const UTILITY =
  /^(?:cd|pushd|ls|dir|cat|bat|head|tail|less|wc|nl|find|fd|tree|[ef]?grep|rg|ag|sed|awk|cut|tr|sort|uniq|diff|cmp|echo|printf|rm|mv|cp|mkdir|touch|chmod|which|where|type|command|test|\[\[?|for|done|fi|true|false|sleep|pwd|jq|tee|stat|file|xargs|date|export|set|kill|pkill|pgrep|ps|lsof|curl|wget|(?:get|select|test|write)-\w+)$/i;
/** These start the program that follows them. */
const LAUNCHER =
  /^(?:(?:timeout \S+|npx|bunx|uvx|(?:uv|poetry|pipenv|pdm) run|(?:npm|pnpm|yarn|bundle) (?:exec|dlx)|(?:\S*\/)?py(?:thon[\d.]*)? -m) )+/;
const INTERPRETER = /^(?:(?:ba|z)?sh|py(?:thon[\d.]*)?|node|bun|deno|tsx|ruby|perl|php|pwsh|powershell|source|\.)$/;

/** The form of any command that has a pattern in it. */
export const GLOB = "*";

export const isGlobbing = (words: Words): boolean => words.some((word) => /[*?[]/.test(word));
export const isFlag = (word: string): boolean => /^--?\p{L}/u.test(word);
export const programOf = ([first = ""]: Words): string => baseName(first).replace(/\.(?:exe|cmd)$/i, "");
export const isUtility = (words: Words): boolean => UTILITY.test(programOf(words));

/** Each simple command from its program on. A backslash within a word is taken for a Windows path's. */
export function commandsOf(line: string): Words[] {
  return shellSteps(line.slice(0, MAX_COMMAND).replace(/(?<=[\w.:])\\(?=[\w.])/g, "/")).flatMap(({ words }) => {
    const start = words.findIndex((word) => !KEYWORD.test(word));
    return start < 0 ? [] : [words.slice(start)];
  });
}

export function withoutLauncher(words: Words): Words {
  return words.slice((words.join(" ").match(LAUNCHER)?.[0].split(" ").length ?? 1) - 1);
}

/** The program and the words that say what it is to do, such as `npm run lint` or `python tools/gen.py`. */
export function headOf(words: Words): Words {
  const own = withoutLauncher(words);
  const launcher = words.slice(0, words.length - own.length);
  if (isUtility(own)) return [...launcher, ...own.slice(0, 1)];
  if (INTERPRETER.test(programOf(own)) && /^[^\s-]\S*[./]\w+$/.test(own[1] ?? ""))
    return [...launcher, ...own.slice(0, 2)];
  const end = own.findIndex((word, index) => index > 0 && !PLAIN.test(word));
  return [...launcher, ...own.slice(0, Math.min(end < 0 ? own.length : end, MAX_HEAD))];
}

/** Undefined for one that is longer than instructions spell out. */
export function wholeForm(words: Words): string | undefined {
  return words.length <= MAX_WHOLE ? words.join(" ") : undefined;
}

/** It asks whether a program is there, or how it is used. */
export function isInquiry(words: Words): boolean {
  const isAbout =
    words.length <= MAX_HEAD && /^(?:--version|--help|--list|-[hvV]|help|version)$/.test(words.at(-1) ?? "");
  return (
    isAbout || /^(?:ls|dir|stat|test|\[\[?|which|where|type|command|get-command|test-path)$/i.test(programOf(words))
  );
}

/** The same in every checkout and worktree. A path outside stays whole. */
export function pathIn({ root, project, worktrees = [] }: Session, path: string): string {
  const whole = /^[~$]/.test(path) || !project ? withSlashes(path) : resolveFrom(project, path);
  const below = [...worktrees, root, project].flatMap((folder) => (folder ? (pathBelow(folder, whole) ?? []) : []));
  return (below[0] ?? whole).replace(/(?<=.)\/$/, "");
}

export const isOutside = (path: string): boolean => /^(?:[/~$]|\w:)/.test(path);

/** Stands for a form among those that worked in a session. */
export function markOf(form: string): string {
  return digest(form.replace(/^\.\//, "")).slice(0, 6);
}
