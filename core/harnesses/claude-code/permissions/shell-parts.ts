// The simple commands within a command line.

import { type Command, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";

export interface ShellPart {
  /** The assignments before its name. */
  assignments: { name: string; text: string }[];
  words: Word[];
  /** It follows the shell's own `time`. */
  isTimed: boolean;
}

export interface ShellLine {
  parts: ShellPart[];
  /** The targets of its redirections. */
  writes: Word[];
  reads: Word[];
  /** Set where what it does cannot be told before it runs. */
  isOpaque: boolean;
  hasSubshell: boolean;
  hasBackground: boolean;
}

const PLAIN_PARTS = ["Literal", "Glob", "SingleQuoted", "DoubleQuoted", "ArithmeticExpansion"];
const QUOTED_DOCUMENT = /^"\$\(cat <<-?\s*(['"])(\w+)\1\n.*\n\s*\2\s*\)"$/s;

function innerParts(part: WordPart): WordPart[] {
  return part.type === "DoubleQuoted" ? [...part.parts] : [part];
}

export function hasGlob({ parts = [] }: Word): boolean {
  return parts.some(({ type }) => type === "Glob");
}

export function isLiteral({ parts = [] }: Word): boolean {
  return parts.flatMap(innerParts).every(({ type }) => PLAIN_PARTS.includes(type));
}

/** A command's output may stand within quoted text, where it cannot become a flag or a path by itself. */
function isForeseeable({ parts = [], text }: Word): boolean {
  const isKnown = (part: WordPart): boolean => PLAIN_PARTS.includes(part.type) || part.text === "$HOME";
  const isKnownText = (inner: readonly WordPart[]): boolean =>
    inner.every(
      (part) => isKnown(part) || (part.type === "CommandExpansion" && inner.some(({ type }) => type === "Literal")),
    );
  return (
    QUOTED_DOCUMENT.test(text) ||
    parts.every((part) => (part.type === "DoubleQuoted" ? isKnownText(part.parts) : isKnown(part)))
  );
}

export function childrenOf(node: SyntaxNode): readonly (SyntaxNode | undefined)[] {
  switch (node.type) {
    case "Script":
    case "CompoundList":
    case "AndOr":
    case "Pipeline":
      return node.commands;
    case "Statement":
      return [node.command];
    case "Command":
      return [...node.prefix, node.name, ...node.suffix];
    case "Redirected":
      return [node.command, ...node.redirects];
    case "If":
      return [node.clause, node.then, ...node.elif, node.else];
    case "Elif":
      return [node.clause, node.then];
    case "While":
      return [node.clause, node.body];
    case "For":
    case "Select":
      return [...(node.wordlist ?? []), node.body];
    case "Case":
      return node.items;
    case "Subshell":
    case "BraceGroup":
    case "CaseItem":
    case "Function":
    case "Coproc":
    case "ArithmeticFor":
      return [node.body];
    case "Assignment":
      return [node.value];
    case "Redirect":
    case "HereString":
      return [node.target];
    case "HereDoc":
      return node.body.parts ?? [];
    case "Word":
      return node.parts?.flatMap(innerParts) ?? [];
    case "CommandExpansion":
    case "ProcessSubstitution":
      return [node.script];
    default:
      return [];
  }
}

function isOpaque(node: SyntaxNode): boolean {
  if (node.type === "Word") return !isForeseeable(node);
  if (node.type === "HereDoc") return !node.delimiter?.quoted;
  return ["BraceGroup", "Case", "Select", "Function", "Coproc", "ArithmeticFor"].includes(node.type);
}

function partOf({ prefix, name, args }: Command, isTimed: boolean): ShellPart {
  return {
    assignments: prefix.filter((node) => node.type === "Assignment"),
    words: [...(name ? [name] : []), ...args].map((word) =>
      word.type === "Word" ? word : { ...word, type: "Word", value: word.text },
    ),
    isTimed,
  };
}

function filesOf(redirections: Redirection[], operators: string[]): Word[] {
  return redirections.flatMap((node) => {
    if (node.type !== "Redirect" || !node.target || !operators.includes(node.operator)) return [];
    const isDescriptor = node.operator === ">&" && /^(\d+|-)$/.test(node.target.value);
    return isDescriptor || node.target.value === "/dev/null" ? [] : [node.target];
  });
}

export function readShellLine(command: string): ShellLine {
  const script = parse(command);
  const nodes: SyntaxNode[] = [];
  const pending: (SyntaxNode | undefined)[] = [script];
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node) continue;
    nodes.push(node);
    pending.push(...childrenOf(node).toReversed());
  }
  const redirections = nodes.filter((node) => node.type === "Redirect");
  const timed = nodes.flatMap((node) =>
    node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Time") ? node.commands.slice(0, 1) : [],
  );
  return {
    parts: nodes.filter((node) => node.type === "Command").map((node) => partOf(node, timed.includes(node))),
    hasSubshell: nodes.some(({ type }) => type === "Subshell"),
    hasBackground: nodes.some((node) => node.type === "Statement" && node.background),
    writes: filesOf(redirections, [">", ">>", ">|", "&>", "&>>", ">&", "<>"]),
    reads: filesOf(redirections, ["<"]),
    isOpaque: Boolean(script.errors?.length) || nodes.some(isOpaque),
  };
}
