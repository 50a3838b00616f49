// The scripts that a hook's command starts, found without running it.

import type { Word, WordPart } from "unbash";
import type { Subject } from "../../../../model/interfaces/check";
import { folderOf, resolveFrom } from "../../../../util/recorded-paths";
import { baseName } from "../../../../util/text";
import { MAX_CHARS } from "./code";
import { type Language, languageOf, SCRIPT_NAME, startOf, type Words } from "./interpreters";
import { type ShellCommand, stepsOf, streamOf } from "./shell-tree";

export interface Launch {
  path: string;
  /** The system starts it, and no interpreter. */
  isDirect: boolean;
  /** The command first tests for it, or for something else that is not there. */
  isGuarded: boolean;
  /** What it prints is not what the hook prints. */
  isRedirected: boolean;
  /** It is a wrapper's argument, so where it is looked for is a guess. */
  isWrapped?: boolean;
  args: Words;
}

export interface Launches {
  scripts: Launch[];
  /** What those of them that are shell scripts start in their turn, whatever the input. */
  inner: Launch[];
  /** Code that is given to an interpreter as an argument. */
  snippets: { code: string; language: Language }[];
}

type Variables = Map<string, string | undefined>;

const FILE_TEST = /(?:\[|\btest|&&|\|\||-a)\s+(?:!\s+)?-[defrsx]\s+((?:"[^"]*"|'[^']*'|[^\s;&|"'\]])+)/g;
/** No path is longer, and a variable can double at each line. */
const MAX_VALUE_CHARS = 4096;
const MAX_SUBSTITUTION_CHARS = 200;
const MAX_SCRIPTS = 50;
const USES_ARGUMENTS = /\$\{?[1@*]|argv|argparse|\$args|\bparam\s*\(|%[~\d*]/i;

function repositoryOf({ project, tree }: Subject): string {
  for (let folder = project; folder.includes("/"); folder = folderOf(folder))
    if (tree.kindOf(`${folder}/.git`)) return folder;
  return project;
}

function isWithinAny({ within }: ShellCommand, types: RegExp): boolean {
  return within.some(({ type }) => types.test(type));
}

/** What the usual ways of finding a script's own folder print. */
function printedBy(source: string, variables: Variables, subject: Subject): string | undefined {
  const [first, ...others] = stepsOf(source).filter((step) => !isWithinAny(step, /^CommandExpansion$/));
  const names = [first, ...others].map((step) => step?.words[0]?.value).join(" ");
  if (names === "pwd") return variables.get("PWD");
  const operand = /^(dirname|realpath|readlink|cd pwd)$/.test(names) ? first?.words.at(-1) : undefined;
  const path = locate(operand && expand(operand, variables, subject), variables);
  return path && names === "dirname" ? folderOf(path) : path;
}

function expand(word: Word, variables: Variables, subject: Subject): string | undefined {
  const join = (parts: readonly WordPart[]): string | undefined => {
    const values = parts.map(expandPart);
    const value = values.join("");
    return values.includes(undefined) || (value.length > MAX_VALUE_CHARS && parts.length > 1) ? undefined : value;
  };
  const expandPart = (part: WordPart): string | undefined => {
    if (part.type === "Literal" || part.type === "SingleQuoted") return part.value;
    if (part.type === "DoubleQuoted") return join(part.parts);
    if (part.type === "SimpleExpansion") return variables.get(part.text.slice(1));
    if (part.type === "ParameterExpansion")
      return !part.operation || /^:?[-=?]$/.test("operator" in part.operation ? part.operation.operator : "")
        ? variables.get(part.parameter)
        : undefined;
    if (/^(\$\(|`)\s*git rev-parse --show-toplevel/.test(part.text)) return repositoryOf(subject);
    return part.type === "CommandExpansion" && part.text.length <= MAX_SUBSTITUTION_CHARS
      ? printedBy(part.text.replace(/^(\$\(|`)|.$/g, ""), variables, subject)
      : undefined;
  };
  const value = word.parts ? join(word.parts) : word.value;
  return /^~(\/|$)/.test(word.text) ? value?.replace("~", () => subject.home) : value;
}

function locate(path: string | undefined, variables: Variables): string | undefined {
  const folder = variables.get("PWD");
  if (path === undefined || /%\w+%|\[masked\]/.test(path)) return undefined;
  return folder === undefined && !/^(\/|\w:)/.test(path) ? undefined : resolveFrom(folder ?? "", path);
}

/** A wrapper may look for its script anywhere, so any file with that name will do. */
function wrapped(wrapper: Launch, variables: Variables, { tree, project }: Subject): Launch[] {
  const index = wrapper.args.findIndex(
    (arg, at) =>
      SCRIPT_NAME.test(arg ?? "") && !/[\s*=]/.test(baseName(arg ?? "")) && !/^--?\w/.test(wrapper.args[at - 1] ?? ""),
  );
  const name = wrapper.args[index];
  const plain = locate(name, variables);
  if (!name || !plain || !USES_ARGUMENTS.test(tree.read(wrapper.path) ?? "")) return [];
  const folder = folderOf(wrapper.path);
  const beside = resolveFrom(folder, name);
  const near = [plain, beside, resolveFrom(folderOf(folder), name)].find(tree.kindOf);
  const far = near ? undefined : tree.files.find((path) => path.endsWith(`/${name}`));
  const path = near ?? (far ? `${project}/${far}` : name.includes("/") ? plain : beside);
  return [{ ...wrapper, path, isDirect: false, isWrapped: true, args: wrapper.args.slice(index + 1) }];
}

function startedBy({ path, args, isGuarded }: Launch, outer: Variables, subject: Subject): Launch[] {
  const source = subject.tree.read(path) ?? "";
  if (isGuarded || source.length > MAX_CHARS || languageOf(path, source) !== "shell") return [];
  const variables = new Map([
    ...outer,
    ["0", path],
    ["BASH_SOURCE", path],
    ["1", args[0]?.startsWith("-") ? undefined : args[0]],
  ]);
  return launchesOf(source.replaceAll("\r\n", "\n"), undefined, variables, subject).scripts;
}

/** With `args`, the client starts the command without a shell, and fills in only `${NAME}`. */
export function launchesOf(command: string, args: string[] | undefined, given: Variables, subject: Subject): Launches {
  const found: Launches = { scripts: [], inner: [], snippets: [] };
  const isScript = given.has("BASH_SOURCE");
  const start = (words: Words, variables: Variables, isRedirected: boolean, tested: () => Words): void => {
    const started = startOf(words);
    if (started && "code" in started) {
      found.snippets.push(started);
      if (started.language === "shell") follow(started.code, new Map(variables));
      return;
    }
    const path = locate(started?.script, variables);
    if (!started || !path || found.scripts.length >= MAX_SCRIPTS) return;
    const isGuarded = tested().some((other) => !other || other === path || !subject.tree.kindOf(other));
    const launch = { path, isDirect: started.isDirect, args: started.args, isGuarded, isRedirected };
    const named = isScript ? [] : wrapped(launch, variables, subject);
    found.scripts.push(launch, ...named);
    if (!isScript && named.length === 0) found.inner.push(...startedBy(launch, variables, subject));
  };
  const follow = (written: string, variables: Variables): void => {
    // Paths and variables as they are written on Windows.
    const source = written.replace(/\$env:(\w+)/gi, "$${$1}").replace(/\\(?=[\w.-]+(\\|\.\w))/g, "/");
    const pathOf = (word: Word | undefined): string | undefined =>
      locate(word && expand(word, variables, subject), variables);
    const tests = [...source.matchAll(FILE_TEST)].map(({ index, 1: operand }) => ({
      index,
      word: stepsOf(`: ${operand}`).at(-1)?.words[1],
    }));
    for (const step of stepsOf(source)) {
      const name = step.words[0]?.value ?? "";
      const isUnsure = isScript && isWithinAny(step, /^(If|Case|While|For|Function)$/);
      const set = (key: string, value: string | undefined): unknown => variables.set(key, isUnsure ? undefined : value);
      for (const node of [...step.command.prefix, ...step.command.args])
        if (node.type === "Assignment")
          set(node.name, node.value.type === "Word" ? expand(node.value, variables, subject) : undefined);
      if (/^(cd|pushd)$/.test(name) && !isWithinAny(step, /^CommandExpansion$/)) set("PWD", pathOf(step.words[1]));
      if (name === "shift") set("1", undefined);
      if (isUnsure) continue;
      const words = step.words.map((word) => expand(word, variables, subject));
      const tested = (): Words => tests.filter(({ index }) => index < step.command.pos).map(({ word }) => pathOf(word));
      start(words, variables, streamOf(step) !== "stdout", tested);
    }
  };
  const fill = (word: string): string => word.replace(/\$\{(\w+)\}/g, (whole, name) => given.get(name) ?? whole);
  if (args) start([command, ...args].map(fill), given, false, () => []);
  else follow(command, new Map(given));
  return found;
}
