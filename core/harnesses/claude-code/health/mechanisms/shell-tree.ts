// The commands of a shell script, with what stands around each.

import { type Command, parse, type Redirection, type SyntaxNode, type Word } from "unbash";
import { childrenOf } from "../../permissions/shell-parts";
import { launched } from "../../permissions/shell-programs";

export interface ShellCommand {
  command: Command;
  /** Its name and arguments, past `env`, `timeout` and the like. */
  words: Word[];
  /** The command itself, and all that it is within. */
  within: SyntaxNode[];
}

const MAX_DEPTH = 100;
/** The parser reads a substitution again at each level of nesting. Hooks that people write stay far below these. */
const MAX_SUBSTITUTIONS = 600;
const MAX_STEPS = 2000;

/** The other places where a command may hide, as in `${INPUT:-$(cat)}`. */
function operandsOf(node: SyntaxNode): readonly SyntaxNode[] {
  if (node.type === "ParameterExpansion") return node.operation?.type === "Default" ? [node.operation.operand] : [];
  if (node.type === "Case") return [node.word];
  if (node.type === "TestCommand" || node.type === "TestGroup") return [node.expression];
  if (node.type === "TestUnary" || node.type === "TestNot") return [node.operand];
  if (node.type === "TestBinary") return [node.left, node.right];
  return node.type === "TestLogical" ? node.operands : [];
}

export function stepsOf(source: string): ShellCommand[] {
  const visit = (node: SyntaxNode | undefined, outer: SyntaxNode[]): ShellCommand[] => {
    if (!node || outer.length > MAX_DEPTH) return [];
    const within = [node, ...outer];
    const inner = [...childrenOf(node), ...operandsOf(node)].flatMap((child) => visit(child, within));
    if (node.type !== "Command") return inner;
    const words = [node.name, ...node.args].flatMap((word) => (word?.type === "Word" ? word : []));
    return [...inner, { command: node, words: launched(words), within }];
  };
  return source.split(/[$<>]\(|\$\{\w+:?[-=+?]/).length > MAX_SUBSTITUTIONS
    ? []
    : visit(parse(source), []).slice(0, MAX_STEPS);
}

function redirectionsOf({ within }: ShellCommand): Redirection[] {
  return within.flatMap((node) => (node.type === "Command" || node.type === "Redirected" ? node.redirects : []));
}

function isPiped({ within }: ShellCommand, end: 0 | -1): boolean {
  return within.some((node, index) => node.type === "Pipeline" && node.commands.at(end) !== within[index - 1]);
}

/** Whether it reads something other than the script's own input. */
export function isFed(step: ShellCommand): boolean {
  return isPiped(step, 0) || redirectionsOf(step).some(({ operator }) => operator.startsWith("<"));
}

/** Undefined where its output goes to a file, a pipe or a variable. */
export function streamOf(step: ShellCommand): "stdout" | "stderr" | undefined {
  const isTaken = step.within.some(({ type }) => type === "CommandExpansion" || type === "ProcessSubstitution");
  if (isTaken || isPiped(step, -1)) return undefined;
  const moved = redirectionsOf(step).find(
    ({ operator, descriptor }) =>
      operator.includes(">") && (!descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1)),
  );
  if (!moved) return "stdout";
  return moved.type === "Redirect" && /^(2|\/dev\/stderr)$/.test(moved.target?.value ?? "") ? "stderr" : undefined;
}
