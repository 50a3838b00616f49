// Whether a simple command is the one that a check names.

import { shellSteps } from "../../util/shell-steps";

/** What a project adds to the meaning of a command. */
export interface Tooling {
  /** The lines of its package scripts, by name. A workspace may have several of one name. */
  scripts: Record<string, string[]>;
  /** The text of its git hooks. */
  gitHooks: { commit?: string; push?: string };
  /** Programs that it puts before any command. */
  prefixes: string[];
}

export const NO_TOOLING: Tooling = { scripts: {}, gitHooks: {}, prefixes: [] };

/** `read` takes a path from the repository's root. */
export function gitHooksOf(read: (path: string) => string | undefined): Tooling["gitHooks"] {
  const hook = (name: string): string =>
    [".husky", ".githooks", ".git/hooks"].flatMap((folder) => read(`${folder}/${name}`) ?? []).join("\n");
  return { commit: hook("pre-commit"), push: hook("pre-push") };
}

const KEYWORD = /^(?:do|then|else|elif|if|while|until|!|\{|\w+=.*)$/s;
const LAUNCHER = /^(?:sudo|env|time|timeout|nice|nohup|exec|xargs|npx|bunx|pnpx)$/;
const STARTS_TOOL = /^(?:(?:uv|poetry|pipenv|pdm) run|python3? -m|(?:pnpm|bundle) exec)$/;
/** Without their arguments, these say nothing of the job. */
const INTERPRETER = /^(?:(?:ba|z)?sh|node|python3?|tsx|make|deno|npm|pnpm|yarn|bun|turbo)$/;
const MANAGER = /^(?:npm|pnpm|yarn|bun|turbo)$/;
/** Options of git and the package managers whose value is the next word. */
const TAKES_VALUE = /^(?:-[CcFw]|--(?:filter|cwd|prefix|dir|workspace|git-dir|work-tree))$/;
/** Their arguments are names or text, whatever those look like. */
const RUNS_NOTHING = /^(?:echo|printf|cat|ls|[ef]?grep|rg|sed|awk|head|tail|which|type|man|git|gh|pkill|pgrep|find)$/;
const BUILT_IN =
  /^(?:cd|pushd|popd|export|unset|set|source|\.|echo|printf|true|false|exit|sleep|wait|read|test|\[\[?|for|done|fi|case|esac|\})$/;
const MAX_SCRIPT_DEPTH = 4;

const isFlag = (word: string): boolean => /^--?[a-z]/i.test(word);

export function programOf([first = ""]: string[]): string {
  return first.slice(first.search(/[^\\/]*$/)).replace(/\.(?:exe|cmd)$/i, "");
}

export function withoutKeywords(words: string[]): string[] {
  const start = words.findIndex((word) => !KEYWORD.test(word));
  return start < 0 ? [] : words.slice(start);
}

export function isBuiltIn(words: string[]): boolean {
  return BUILT_IN.test(words[0] ?? "true");
}

/** The command as typed, and then without each program that only starts the next. */
export function unwrapped(words: string[], { prefixes }: Tooling): string[][] {
  const forms = [words];
  for (let rest = words; forms.length < 8; forms.push(rest)) {
    const program = programOf(rest);
    const startsGit = rest[1] === "git" && !RUNS_NOTHING.test(program);
    if (!LAUNCHER.test(program) && !prefixes.includes(program) && !startsGit) break;
    const next = rest.findIndex((word, index) => index > 0 && !/^(?:-|\w+=|[\d.]+[smh]?$)/.test(word));
    if (next < 0) break;
    rest = rest.slice(next);
  }
  return forms;
}

/** The program and its operands, without what only says where or how to run them. */
function operandsOf(words: string[]): string[] {
  const program = programOf(words);
  const rest: string[] = [];
  const hasOptions = program === "git" || MANAGER.test(program);
  for (let index = 1; index < words.length; index++) {
    const word = words[index] ?? "";
    const isOpening = hasOptions && (rest.length === 0 || program !== "git");
    if (isOpening && (TAKES_VALUE.test(word) || (rest.length === 0 && word === "workspace"))) index++;
    else if (!isFlag(word) && word !== "--") rest.push(word.replace(/^\.\/(?=.)/, ""));
  }
  if (MANAGER.test(program) && /^run(?:-script)?$/.test(rest[0] ?? "") && rest.length > 1) rest.shift();
  if (program === "npm" && rest[0] === "i") rest[0] = "install";
  return [program.replace(/^(python|pip)3$/, "$1"), ...rest];
}

export function hasFlag(words: string[], flag: string): boolean {
  const given = flag.trim().split(/[ =]+/);
  const [name = "", value] = given;
  if (/^-[a-z]+$/i.test(name) && value === undefined && !words.includes(name)) {
    // Short flags may be joined in any order.
    const letters = words.filter((word) => /^-[a-z]{1,4}$/i.test(word)).join("");
    return name.length <= 4 && [...name].every((letter) => letters.includes(letter));
  }
  return words.some((word, index) =>
    value === undefined
      ? word === name || word.startsWith(`${name}=`)
      : word === `${name}=${value}` || (word === name && words[index + 1] === value),
  );
}

function fitsWord(wanted: string, word: string | undefined): boolean {
  return wanted.endsWith("*") ? word?.startsWith(wanted.slice(0, -1)) === true : wanted === word;
}

/** It goes back only to the last `*`, so no pattern can make it slow. */
function startsWith(operands: string[], wanted: string[]): boolean {
  let [at, next, star, from] = [0, 0, -1, 0];
  while (next < wanted.length) {
    if (wanted[next] === "*") [star, from] = [next++, at];
    else if (fitsWord(wanted[next] ?? "", operands[at])) [at, next] = [at + 1, next + 1];
    else if (star < 0 || from >= operands.length) return false;
    else [at, next] = [++from, star + 1];
  }
  return true;
}

const readBefore = new Map<string, string[][]>();

function commandsIn(line: string): string[][] {
  const known = readBefore.get(line) ?? shellSteps(line).map(({ words }) => withoutKeywords(words));
  if (readBefore.size > 5000) readBefore.clear();
  readBefore.set(line, known);
  return known;
}

function wordsOf(pattern: string): string[] {
  return commandsIn(pattern).at(-1) ?? [];
}

function scriptOf(words: string[]): string | undefined {
  return MANAGER.test(programOf(words)) ? operandsOf(words)[1] : undefined;
}

function fits(words: string[], pattern: string[]): boolean {
  const isExact = pattern.at(-1) === "$";
  const wanted = isExact ? pattern.slice(0, -1) : pattern;
  const [operands, named] = [operandsOf(words), operandsOf(wanted)];
  const flags = wanted.filter(isFlag);
  // `bun test` is Bun's own runner, and not the script.
  if (named[0] === "bun" && named[1] === "test" && (words[1] === "run") !== (wanted[1] === "run")) return false;
  if (isExact && (operands.length !== named.length || words.filter(isFlag).length !== flags.length)) return false;
  if (wanted.length === 1 && wanted[0]?.includes(":")) return fitsWord(wanted[0], scriptOf(words));
  return startsWith(operands, named) && flags.every((flag) => hasFlag(words, flag));
}

/** A push with the branches that it goes to in the place of its refspecs. */
export function withPushTarget(words: string[], branch: string | undefined): string[] {
  const at = words.indexOf("push");
  if (
    at < 1 ||
    operandsOf(words.slice(Math.max(0, words.indexOf("git"))))
      .slice(0, 2)
      .join(" ") !== "git push"
  )
    return words;
  const target = (word: string): string =>
    word === "HEAD" ? (branch ?? word) : word.replace(/^\+?(?:[^:]*:)?(?:refs\/heads\/)?/, "");
  const rest = words.slice(at + 1);
  const [remote = "origin", ...refs] = rest.filter((word) => !isFlag(word));
  const isOfTags = rest.includes("--tags");
  const targets = refs.length > 0 ? refs.map(target) : branch && !isOfTags ? [branch] : [];
  return targets.length > 0 ? [...words.slice(0, at + 1), ...rest.filter(isFlag), remote, ...targets] : words;
}

/** Whether it is a push whose branch is neither named nor known. */
export function isBlindPush(words: string[], branch: string | undefined): boolean {
  if (branch !== undefined || !words.includes("git") || words.includes("--tags")) return false;
  const [, verb, , ...refs] = operandsOf(words.slice(words.indexOf("git")));
  return verb === "push" && (refs.length === 0 || refs.some((ref) => /^HEAD$|\$/.test(ref)));
}

/** Strictly: for what is forbidden, and for the moment at which something is due. Asking for help does nothing. */
export function isCommand(words: string[], pattern: string, tooling: Tooling): boolean {
  const wanted = wordsOf(pattern);
  const isIdle = words.some((word) => /^--(?:help|version|dry-run)$/.test(word) && !wanted.includes(word));
  return !isIdle && wanted.length > 0 && unwrapped(words, tooling).some((form) => fits(form, wanted));
}

/** The pattern without its flags and what follows them: the command that there is a right way to run. */
export function stemOf(pattern: string): string | undefined {
  const words = wordsOf(pattern);
  const end = words.findIndex((word) => isFlag(word) || word === "*" || word === "$");
  return end > 1 ? words.slice(0, end).join(" ") : undefined;
}

/** The commands of each script of that name. */
function scriptBodies(words: string[], { scripts }: Tooling): string[][][] {
  const name = scriptOf(words);
  const lines = name !== undefined && Object.hasOwn(scripts, name) ? scripts[name] : [];
  return (lines ?? []).map((line) => commandsIn(line).filter((own) => !isBuiltIn(own)));
}

/** With all that any program before it may start, and all that its package scripts run. */
function reached(words: string[], tooling: Tooling, seen = new Set<string>(), depth = 0): string[][] {
  if (RUNS_NOTHING.test(programOf(words))) return [words];
  const forms = words.slice(0, 8).flatMap((word, index) => {
    const isInstalled = /^(?:install|add|which|why)$/.test(words[index - 1] ?? "");
    return isFlag(word) || isInstalled ? [] : [words.slice(index)];
  });
  const inner = forms.flatMap((form) => {
    const name = scriptOf(form);
    if (name === undefined || seen.has(name) || depth >= MAX_SCRIPT_DEPTH) return [];
    seen.add(name);
    return scriptBodies(form, tooling)
      .flat()
      .flatMap((own) => reached(own, tooling, seen, depth + 1));
  });
  return [...forms, ...inner];
}

/** The tool and its subcommand. With other options or on fewer files, it still does the same job. */
function toolOf(words: string[], tooling: Tooling): string[] {
  const core = unwrapped(words, tooling).at(-1) ?? words;
  const tool = core.findIndex((word, index) => index > 1 && !isFlag(word));
  const bare = STARTS_TOOL.test(core.slice(0, 2).join(" ")) && tool > 0 ? core.slice(tool) : core;
  const end = bare.findIndex((word, index) => index > 0 && !/^[a-z][\w:-]*$/i.test(word));
  const saysNothing = INTERPRETER.test(bare[0] ?? "") && (end === 1 || (end === 2 && bare[1] === "run"));
  if (saysNothing) return bare;
  return end < 0 ? bare : bare.slice(0, end);
}

/** Leniently: whether it does the job of a command that is asked for, by any launcher, manager or script. */
export function doesJobOf(words: string[], pattern: string, tooling: Tooling): boolean {
  const wanted = toolOf(wordsOf(pattern), tooling);
  const name = scriptOf(wanted);
  const tools = scriptBodies(wanted, tooling).flatMap(([only, second]) =>
    only && !second ? [toolOf(only, tooling)] : [],
  );
  return reached(words, tooling).some((form) => {
    if (name === undefined) return fits(form, wanted);
    const isOfTasks = programOf(form) === "turbo" && form.includes(name);
    return scriptOf(form) === name || isOfTasks || tools.some((tool) => !scriptOf(tool) && fits(form, tool));
  });
}

/** Whether one of the project's git hooks would do that job for this command, if it is installed. */
export function isDoneByGitHook(words: string[], pattern: string, tooling: Tooling): boolean {
  return (["commit", "push"] as const).some((verb) => {
    const hook = tooling.gitHooks[verb];
    if (!hook || !isCommand(words, `git ${verb}`, tooling) || words.includes("--no-verify")) return false;
    return commandsIn(hook).some((own) => doesJobOf(own, pattern, tooling));
  });
}
