// What a call does, in a form that holds from session to session, and the habits that it is a case of.

import { crc32 } from "node:zlib";
import type { ToolCall } from "../../../../model/calls";
import type { CallFingerprint } from "../../../../model/fingerprints";
import type { Deed } from "../../../../model/remarks";
import type { Summary } from "../../../../model/session";
import { simpleCommands } from "../../../../session/fingerprints/commands";
import { firstOf } from "../../../../util/collections";
import { foldersOf, pathBelow, resolveFrom, withSlashes } from "../../../../util/recorded-paths";
import { baseName } from "../../../../util/text";
import { wordsOf } from "../../../../util/words";

const MAX_WORDS = 6;
const MAX_DEPTH = 4;
const GLUE =
  /^(cd|pushd|popd|echo|printf|true|set|export|source|tee|sort|uniq|head|tail|wc|xargs|done|fi|for|else|\W.{0,1}|\d+)$/;
const LOOKS = /^(ls|cat|less|find|tree|[ef]?grep|rg|sed|awk|diff|which|test|stat|pwd|jq|nl|sleep|date|mkdir)$/;
const VERSION_CONTROL = /^(?:\S+ )?(?:git|gh|glab|jj|hg|svn|gt)(?: |$)/;
const HARMLESS_IN_GIT =
  /^(?:\S+ )?\S+ (?:add|status|diff|log|show|rev-parse|ls-files|(?:pr|run|issue) (?:view|list))\b/;
/** These run whatever is named after them, so they are no habit by themselves. */
const RUNS_ANOTHER = /^\S+ (run|exec|x|dlx|-m|compose)$/;

type Place = Pick<Summary, "project" | "root" | "worktrees">;

/** Undefined outside the checkout, where a client keeps its plans and notes. */
export function pathInProject(path: string, { project, root, worktrees = [] }: Place): string | undefined {
  const whole = resolveFrom(withSlashes(project ?? "/"), withSlashes(path));
  return firstOf([...worktrees, root, project], (folder) =>
    folder ? pathBelow(withSlashes(folder), whole) : undefined,
  );
}

const CLOSED_QUOTES = /^(?:[^"']|"[^"]*"|'[^']*')*/;

/** A call's target may end within quotes, where nothing is a command. */
export function commandsIn(target: string): string[][] {
  const line = target.replace(/\\["' ]/g, " ").match(CLOSED_QUOTES)?.[0] ?? "";
  return simpleCommands(line).filter(([program = ""]) => !GLUE.test(program));
}

/** Up to the first text or redirection. A word that was cut goes, as it may be part of a secret. */
function commandName(whole: string[], place: Place): string {
  const words = whole.map((word) => (word.startsWith("/") && pathInProject(word, place)) || word);
  const end = words.findIndex((word) => /[\0<>$`…]/.test(word) || word.length > 60);
  return words.slice(0, Math.min(MAX_WORDS, end < 0 ? words.length : end)).join(" ");
}

export function deedsOf({ tool, target }: ToolCall, print: CallFingerprint | undefined, place: Place): Deed[] {
  const deeds = (kind: Deed["kind"], names: (string | undefined)[]): Deed[] =>
    names.flatMap((name) => (name ? { kind, name, tool } : []));
  if (print?.kind === "read" || print?.kind === "checklist") return [];
  const isEdit = print?.kind === "edit" || print?.kind === "write";
  const written = isEdit ? (print.paths ?? [print.path ?? target]) : (print?.writes?.map(({ path }) => path) ?? []);
  const paths = deeds(
    "path",
    written.map((path) => pathInProject(path, place)),
  );
  if (print?.kind === "shell")
    return [
      ...paths,
      ...deeds(
        "command",
        commandsIn(target).map((words) => commandName(words, place)),
      ),
    ];
  return isEdit ? paths : deeds("tool", [tool]);
}

export function isVersionControl({ kind, name }: Deed): boolean {
  return kind === "command" && VERSION_CONTROL.test(name);
}

/** Nobody asks for it or minds it for its own sake. */
export function isIncidental(deed: Deed): boolean {
  if (isVersionControl(deed)) return HARMLESS_IN_GIT.test(deed.name);
  return deed.kind === "command" && LOOKS.test(programOf(deed));
}

export const programOf = ({ name }: Deed): string => name.split(" ", 1).join();

/** A package's script is the same with `run` before it as without. */
export const keyOf = ({ kind, name }: Deed): string => `${kind} ${name.replace(" run ", " ")}`;

/** The program and what it is to do. */
export const startOfCommand = ({ name }: Deed): string => name.match(/^\S+(?: run)?(?: \S+)?/)?.[0] ?? name;

export const markOf = (deed: Deed): string => crc32(keyOf(deed)).toString(36);

/** The widest first: a file's folders, its kind such as `*.test.ts`, and its name; or each start of a command, and its flags. */
export function habitsOf(deed: Deed): Deed[] {
  const { kind, name, tool } = deed;
  const named = (own: string): Deed => ({ kind, name: own, tool });
  if (kind === "tool") return [named(name)];
  if (kind === "path") {
    const [folders, file] = [foldersOf(name), baseName(name)];
    const ending = file.match(/(?<=.)(?:\.[a-z]{3,12}|_test|_spec)\.\w{1,5}$/)?.[0];
    return [...folders, ...(ending ? [`*${ending}`] : []), ...(folders.length > 0 ? [`**/${file}`] : []), name].map(
      named,
    );
  }
  const words = name.split(" ");
  const starts = words.slice(0, MAX_DEPTH).flatMap((word, index) => {
    const before = words.slice(0, index);
    return [...(index > 0 ? foldersOf(word).slice(-1) : []), word].map((end) => [...before, end].join(" "));
  });
  const flagged = words.slice(3).flatMap((word) => (word.startsWith("-") ? `${words[0]} ${words[1]} ${word}` : []));
  return [...starts, ...flagged].filter((own) => !RUNS_ANOTHER.test(own)).map(named);
}

/** It covers many different deeds: a whole program, a folder or a kind of file. */
export function isWide({ kind, name }: Deed): boolean {
  return kind === "command" ? !name.includes(" ") : /^\*|\/$/.test(name);
}

/** What a person would call it: a file or folder without its ending, a command's last word, or a tool's own name. */
export function namesOf({ kind, name }: Deed): string[] {
  const last = kind === "command" ? name.split(" ").at(-1) : kind === "tool" ? name.split("__").at(-1) : name;
  return wordsOf(baseName(last ?? "").replace(/(?<=.)\.\w{1,5}$/, ""));
}

/** A program's name may end in what it does, as `pytest` and `eslint` do. */
export function isNamedIn(words: string[], habit: Deed): boolean {
  const names = namesOf(habit);
  const isProgram = habit.kind === "command" && isWide(habit);
  const fits = (name: string, word: string): boolean =>
    name === word || (isProgram && word.length > 3 && name.endsWith(word));
  return names.length > 0 && names.every((name) => words.some((word) => fits(name, word)));
}

/** How many of its habits the words name. */
export function timesNamed(words: string[], deed: Deed): number {
  return habitsOf(deed).filter((habit) => isNamedIn(words, habit)).length;
}

export const isPath = ({ kind }: Deed): boolean => kind === "path";
