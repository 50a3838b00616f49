// What a call does, in a form that holds from session to session, and the habits that it is a case of.

import { crc32 } from "node:zlib";
import type { CallFingerprint } from "../../../../model/fingerprints";
import type { Deed } from "../../../../model/remarks";
import type { Summary, ToolCall } from "../../../../model/vocabulary";
import { simpleCommands } from "../../../../session/fingerprints/commands";
import { firstOf } from "../../../../util/collections";
import { pathBelow, resolveFrom, withSlashes } from "../../../../util/recorded-paths";
import { baseName } from "../../../../util/text";
import { wordsOf } from "./wording";

const MAX_WORDS = 6;
const MAX_DEPTH = 4;
const GLUE =
  /^(cd|pushd|popd|echo|printf|true|set|export|source|tee|sort|uniq|head|tail|wc|xargs|done|fi|for|else|\W.{0,1}|\d+)$/;
const LOOKS = /^(ls|cat|less|find|tree|[ef]?grep|rg|sed|awk|diff|which|test|stat|pwd|jq|nl|sleep|date|mkdir)$/;
const VERSION_CONTROL = /^(?:\S+ )?(?:git|gh|glab|jj|hg|svn|gt)(?: |$)/;
const LOOKS_AT_VERSIONS = /^(?:\S+ )?\S+ (?:status|diff|log|show|rev-parse|ls-files|(?:pr|run|issue) (?:view|list))\b/;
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

export function commandsIn(line: string): string[][] {
  return simpleCommands(line).filter(([program = ""]) => !GLUE.test(program));
}

/** Up to the first text or redirection. A word that was cut goes, as it may be part of a secret. */
function commandName(words: string[]): string {
  const end = words.findIndex((word) => /[\0<>$"'…]/.test(word) || word.length > 60);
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
  if (print?.kind === "shell") return [...paths, ...deeds("command", commandsIn(target).map(commandName))];
  return isEdit ? paths : deeds("tool", [tool]);
}

export function isVersionControl({ kind, name }: Deed): boolean {
  return kind === "command" && VERSION_CONTROL.test(name);
}

export function onlyLooks(deed: Deed): boolean {
  if (isVersionControl(deed)) return LOOKS_AT_VERSIONS.test(deed.name);
  return deed.kind === "command" && LOOKS.test(programOf(deed));
}

export const programOf = ({ name }: Deed): string => name.split(" ", 1).join();

export const keyOf = ({ kind, name }: Deed): string => `${kind} ${name}`;

export const markOf = (deed: Deed): string => crc32(keyOf(deed)).toString(36);

/** The widest first: each start of a command and each of its flags, or a file's folders and the file. */
export function habitsOf(deed: Deed): Deed[] {
  const named = (name: string): Deed => ({ ...deed, name });
  if (deed.kind === "tool") return [deed];
  if (deed.kind === "path") {
    const parts = deed.name.split("/");
    return [...parts.slice(1).map((_, index) => `${parts.slice(0, index + 1).join("/")}/`), deed.name].map(named);
  }
  const words = deed.name.split(" ");
  const starts = words.slice(0, MAX_DEPTH).map((_, index) => words.slice(0, index + 1).join(" "));
  const flagged = words.slice(3).flatMap((word) => (word.startsWith("-") ? `${starts[1]} ${word}` : []));
  return [...starts, ...flagged].filter((name) => !RUNS_ANOTHER.test(name)).map(named);
}

/** What a person would call it: a file or folder without its ending, a command's last word, or a tool's own name. */
export function namesOf({ kind, name }: Deed): string[] {
  const last = kind === "command" ? name.split(" ").at(-1) : kind === "tool" ? name.split("__").at(-1) : name;
  return wordsOf(baseName(last ?? "").replace(/(?<=.)\.\w{1,5}$/, ""));
}

export function isNamedIn(words: string[], habit: Deed): boolean {
  const names = namesOf(habit);
  return names.length > 0 && names.every((name) => words.includes(name));
}
