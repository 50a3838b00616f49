// What a hook's code prints and how it ends, as far as its text tells.

import { lineAt } from "../../../../util/markdown-file";
import type { Language } from "./interpreters";
import { isFed, type ShellCommand, stepsOf, streamOf } from "./shell-tree";

export interface Statement {
  offset: number;
  text: string;
}

export interface Exit extends Statement {
  /** Undefined where it is computed. */
  status?: number;
}

export interface Print extends Statement {
  stream: "stdout" | "stderr";
}

export interface Code {
  language: Language;
  source: string;
  /** With comments and docstrings blanked, so that offsets hold. */
  bare: string;
  file: { path: string; text: string };
  /** It is part of a hook's command, and not a file of its own. */
  isInline: boolean;
  lineAt(offset: number): number;
  exits: Exit[];
  prints: Print[];
  readsInput: boolean;
}

type Reading = Pick<Code, "exits" | "prints" | "readsInput">;

const HASH_COMMENT = /^[ \t]*#.*|[ \t]# [^"'\n]{0,200}$/gm;
const COMMENTS: Record<Language, RegExp> = {
  shell: HASH_COMMENT,
  other: HASH_COMMENT,
  // Other long strings are matched only so that their end is not taken for the start of a docstring.
  python: /^[ \t]*r?("""|''')[\s\S]*?\1|(("""|''')[\s\S]*?\3)|^[ \t]*#.*|[ \t]# [^"'\n]{0,200}$/gm,
  javascript: /^[ \t]*\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|^[ \t]*\/\/.*|[ \t]\/\/ [^"'`\n]{0,200}$/gm,
};
const EXIT =
  /(?<![\w.])(?:(?:sys\.|process\.|Deno\.|os\._)?exit|SystemExit)\(([^)\n]{0,300})\)|process\.exitCode = (\w+)/g;
const PRINT = /(?<![\w.])(?:print|console\.(?:log|info|warn|error)|(?:sys|process)\.std(?:out|err)\.write)\(/g;
const MAX_CALL_CHARS = 2000;
/** The checks compare each print with each exit. */
const MAX_STATEMENTS = 300;
/** A longer script is a bundle, and mostly other people's code. */
export const MAX_CHARS = 64_000;

function statusOf(written: string): number | undefined {
  return /^\d*$/.test(written) ? Number(written) : undefined;
}

function takesInput(step: ShellCommand, text: string): boolean {
  const [name, ...args] = step.words.map(({ value }) => value);
  const operands = args.filter((arg) => !arg.startsWith("-")).length;
  const reads = name === "read" || (name === "cat" && operands === 0) || (name === "jq" && operands < 2);
  return !isFed(step) && (reads || /stdin|readFileSync\(0/.test(text));
}

function readShell(source: string): Reading {
  const steps = stepsOf(source);
  const nameOf = ({ words }: ShellCommand): string => words[0]?.value ?? "";
  const statement = ({ command }: ShellCommand): Statement => ({
    offset: command.pos,
    text: source.slice(command.pos, command.end),
  });
  // What a function prints goes wherever its caller sends it.
  const diverted = new Set(steps.filter((step) => streamOf(step) !== "stdout").map(nameOf));
  const isDiverted = ({ within }: ShellCommand): boolean =>
    diverted.has("exec") || within.some((node) => node.type === "Function" && diverted.has(node.name.value));
  const textOf = (step: ShellCommand): string | undefined =>
    /^(echo|printf)$/.test(nameOf(step))
      ? step.words
          .slice(1)
          .map(({ value }) => value)
          .join(" ")
          .replace(/^-[ne]+ /, "")
      : nameOf(step) === "cat"
        ? step.command.redirects.find((node) => node.type === "HereDoc")?.body.text
        : undefined;
  return {
    exits: steps
      .filter((step) => nameOf(step) === "exit")
      .map((step) => ({ ...statement(step), status: statusOf(step.words[1]?.value ?? "") })),
    prints: steps.flatMap((step) => {
      const [stream, text] = [streamOf(step), textOf(step)];
      return stream && text && (stream === "stderr" || !isDiverted(step))
        ? { offset: step.command.pos, text, stream }
        : [];
    }),
    readsInput: /\/dev\/stdin|<&0/.test(source) || steps.some((step) => takesInput(step, statement(step).text)),
  };
}

/** Up to the bracket that closes it. */
function callAt(bare: string, offset: number): string {
  const text = bare.slice(offset, offset + MAX_CALL_CHARS);
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/(["'`])(?:\\.|(?!\1)[^\\\n])*\1|[()]/g)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (depth === 0) return text.slice(0, index + 1);
  }
  return text;
}

/** The returns of a Python `main` whose result is the exit code. */
function returnsOf(bare: string): Exit[] {
  const main = /[eE]xit\(main\(/.test(bare) ? /^def main\(.*(?:\r?\n(?:[ \t].*)?)*/m.exec(bare) : null;
  return [...(main?.[0].matchAll(/\breturn (\d+)\b/g) ?? [])].map(({ 0: text, 1: status, index }) => ({
    offset: (main?.index ?? 0) + index,
    text,
    status: Number(status),
  }));
}

function readProgram(bare: string): Reading {
  const exits = [...bare.matchAll(EXIT)].map(({ 0: text, 1: given, 2: assigned, index }) => ({
    offset: index,
    text,
    // Python prints a text that it is given, and exits with 1.
    status: /^f?["']/.test(given ?? "") ? 1 : statusOf(given ?? assigned ?? ""),
  }));
  const prints = [...bare.matchAll(PRINT)].slice(0, MAX_STATEMENTS).flatMap(({ 0: name, index }): Print[] => {
    const call = callAt(bare, index + name.length - 1);
    const stream = /stderr|warn|error/.test(name) || /file=\w*\.?stderr/.test(call) ? "stderr" : "stdout";
    return /\bfile=(?!\w*\.?std)/.test(call) ? [] : [{ offset: index, text: call.slice(1, -1).trim(), stream }];
  });
  return {
    exits: [...exits, ...returnsOf(bare)].sort((one, other) => one.offset - other.offset),
    prints,
    readsInput: /stdin|readFileSync\(0|\$input\b|Console\]::In/i.test(bare),
  };
}

/** `line` is where the file has it, if it is not the whole file. */
export function codeOf(written: string, language: Language, file: Code["file"], line?: number): Code {
  const isBundle = written.length > MAX_CHARS;
  const source = isBundle ? "" : written.replaceAll("\r\n", "\n");
  const bare = source.replace(COMMENTS[language], (found, _quotes, kept) =>
    language === "python" && kept ? found : found.replace(/[^\n]/g, " "),
  );
  const { exits, prints, readsInput } = language === "shell" ? readShell(source) : readProgram(bare);
  return {
    language,
    source,
    bare,
    file,
    isInline: line !== undefined,
    lineAt: (offset) => line ?? lineAt(source, offset),
    exits: exits.slice(0, MAX_STATEMENTS),
    prints: prints.slice(0, MAX_STATEMENTS),
    readsInput: readsInput || isBundle,
  };
}

export function indentAt(source: string, offset: number): number {
  return source.slice(source.lastIndexOf("\n", offset - 1) + 1, offset + 1).search(/\S/);
}

/** The exit that ends the branch in which a statement stands, going by indentation. */
export function exitAfter({ exits, bare }: Code, { offset }: Statement): Exit | undefined {
  const exit = exits.find((other) => other.offset > offset);
  if (!exit) return undefined;
  const between = bare.slice(offset, exit.offset + 1);
  const depth = indentAt(bare, exit.offset);
  const isLeft = [...between.matchAll(/\n( *|\t*)\S/g)].some(({ 1: indent = "" }) => indent.length < depth);
  return depth <= indentAt(bare, offset) && !isLeft ? exit : undefined;
}
