// The fields that a hook's code takes from the top of its input, found by following the input through variables.

import type { SyntaxNode } from "unbash";
import type { Code } from "./code";
import { startOf } from "./interpreters";
import { isFed, type ShellCommand, stepsOf } from "./shell-tree";

export interface Read {
  field: string;
  offset: number;
}

const STDIN = /stdin|readFileSync\(\s*0/i;
const PARSE = /\b(?:json\.loads?|JSON\.parse)\(\s*(.{0,120})|\bBun\.(stdin)\.json\(/;
const ASSIGNMENT = /(?<![\w.$])(\w{1,60}|\{[^{}]{1,300}\})(?: *: *[\w[\], ]{1,40}?)? *\+?=(?![=>]) *(?=(.{1,200}))/g;
const KEY = String.raw`(?:\??\.get\(\s*["'](\w+)["']|(?:\?\.)?\[["'](\w+)["']\](?! *=[^=])|\??\.(\w+)\b(?!\(| *=[^=]))`;
const PARSED_IN_PLACE =
  /(?:json\.load\(sys\.stdin\)|json\.loads\(sys\.stdin\.read\(\)\)|JSON\.parse\([^\n;]{0,40}readFileSync\(0[^()]*\)\))/;
const MAX_VARIABLES = 20;

function readsOfProgram(bare: string): Read[] {
  const assignments = [...bare.matchAll(ASSIGNMENT)].map(({ 1: name = "", 2: value = "", index }) => ({
    name,
    value: value.split(";", 1)[0] ?? "",
    index,
  }));
  const isStreamed = ({ index }: { index: number }): boolean =>
    /stdin[\s\S]{0,60}["']data["'].{0,40}\s*$|of process\.stdin\)[\s{]*$/.test(
      bare.slice(Math.max(0, index - 150), index),
    );
  const texts = new Set(assignments.filter((one) => STDIN.test(one.value) || isStreamed(one)).map(({ name }) => name));
  const isInput = (value: string): boolean => {
    const found = PARSE.exec(value);
    if (!found) return false;
    const source = found[1] ?? found[2] ?? "";
    // What is indexed at once is a part of the input.
    const isWhole =
      /^\(?(await )?$/.test(value.slice(0, found.index)) && !/\)(\[|\??\.(?!strip|trim|toString|read)\w)/.test(source);
    return isWhole && (STDIN.test(source) || texts.has(source.match(/^\w+(?![\w[]|\.(?!strip|trim))/)?.[0] ?? ""));
  };
  // Such as `def read_event(): return json.load(sys.stdin)`.
  const readers = [...bare.matchAll(/\breturn +(.{1,200})/g)]
    .filter(({ 1: value = "" }) => isInput(value))
    .map(({ index }) => [...bare.slice(0, index).matchAll(/\b(?:def|function) +(\w+)/g)].at(-1)?.[1]);
  const holds = (value: string): boolean =>
    isInput(value) || readers.includes(value.match(/^(?:await )?(\w+)\(\)\s*$/)?.[1] ?? "");
  const holders = assignments.filter(({ value }) => holds(value)).slice(0, MAX_VARIABLES);
  const keysAfter = (receiver: string): Read[] =>
    [...bare.matchAll(new RegExp(receiver + KEY, "g"))].map((found) => ({
      field: found[1] ?? found[2] ?? found[3] ?? "",
      offset: found.index,
    }));
  const keysIn = (pattern: string, offset: number): Read[] =>
    [...pattern.matchAll(/[{,]\s*(\w+)/g)].map(({ 1: field = "" }) => ({ field, offset }));
  const isReused = (name: string): boolean =>
    new RegExp(`\\bfor\\b[^\\n]{0,30}\\b${name}\\b[^\\n]{0,30} (in|of) `).test(bare) ||
    assignments.some((one) => one.name === name && !holds(one.value) && !/^(\{\}|None|null|["']{2})/.test(one.value));
  return [
    ...keysAfter(PARSED_IN_PLACE.source),
    ...holders.flatMap(({ name, index }) => {
      if (name.startsWith("{")) return keysIn(name, index);
      const unpacked = assignments.filter((one) => one.name.startsWith("{") && one.value.trim() === name);
      return isReused(name)
        ? []
        : [...keysAfter(`(?<![\\w./-])${name}`), ...unpacked.flatMap((one) => keysIn(one.name, one.index))];
    }),
  ];
}

/** After a pipe or within a function's brackets, `.` may be something else. */
function fieldsOfFilter(filter: string): string[] {
  const [top = ""] = filter.replace(/"(?:\\.|[^"\\])*"/g, '""').split(/\||\b(?!select\b|if\b|and\b|or\b)\w+\(/, 1);
  return [...top.matchAll(/(?<![\w\])?."$])\.([a-zA-Z_]\w*)/g)].map(({ 1: field = "" }) => field);
}

function filterOf(args: string[]): string | undefined {
  const operands = args.filter(
    (arg, index) => !arg.startsWith("-") && ![args[index - 1], args[index - 2]].some((one) => /^--arg/.test(one ?? "")),
  );
  const takesOther = args.some((arg) => /^-[a-zA-Z]*[nsRf]|^--(slurp|null-input|raw-input|from-file)/.test(arg));
  return operands.length === 1 && !takesOther ? operands[0] : undefined;
}

function readsOfShell({ source, bare }: Code): Read[] {
  const held =
    /(\w+)="?\$\((?:(?:timeout \S+ )?cat(?: -| \/dev\/stdin)?|< ?\/dev\/stdin)(?: 2>[^)]*| \|\|[^)]*)?\)|^read(?: -\w+(?: ['"]{2}| \d+)?)* (\w+)$/gm;
  const holders = new Set([...bare.matchAll(held)].map(({ 1: one, 2: other }) => one ?? other));
  // One that is set again may then hold something else.
  for (const name of holders)
    if (bare.split(new RegExp(`\\b${name}=(?!["']{2}|["']\\{\\})`)).length > 2) holders.delete(name);
  const isHolder = (word: string): boolean => holders.has(word.match(/^"?\$\{?(\w+)\}?"?$/)?.[1] ?? "");
  const printsInput = (node: SyntaxNode | undefined): boolean =>
    node?.type === "Command" &&
    (node.name?.value === "cat"
      ? node.args.length + node.redirects.length === 0
      : /^(echo|printf)$/.test(node.name?.value ?? "") &&
        isHolder(source.slice(node.args.at(-1)?.pos, node.args.at(-1)?.end)));
  const getsInput = (step: ShellCommand): boolean => {
    const [, around] = step.within;
    if (around?.type === "Pipeline" && around.commands[0] !== step.command)
      return around.commands[1] === step.command && printsInput(around.commands[0]);
    const fed = source.slice(step.command.pos, step.command.end).match(/<<< *(\S+)/)?.[1];
    return fed ? isHolder(fed) : !isFed(step) && !step.within.some(({ type }) => type === "Function");
  };
  return stepsOf(source)
    .filter(getsInput)
    .flatMap(({ words, command }) => {
      const [name, ...args] = words.map(({ value }) => value);
      const started = startOf([name, ...args]);
      const inner = started && "code" in started && started.language !== "shell" ? readsOfProgram(started.code) : [];
      const fields = name === "jq" ? fieldsOfFilter(filterOf(args) ?? "") : inner.map(({ field }) => field);
      return fields.map((field) => ({ field, offset: command.pos }));
    });
}

export function inputReads(code: Code): Read[] {
  if (code.language === "shell") return readsOfShell(code);
  // Code within a command is read with that command, which shows what it is fed.
  return code.language === "other" || code.isInline ? [] : readsOfProgram(code.bare);
}
