// A line may end by printing how its check went, and so exit with 0 either way.

import type { Redirection, Statement, SyntaxNode } from "unbash";
import type { CheckLine } from "../../model/fingerprints";
import { digest } from "../../util/digest";

interface ToldExit extends Pick<CheckLine, "echoesExit" | "echoes"> {
  /** The line without that ending. */
  statements: readonly Statement[];
  /** The pipeline of which the first command's exit code is printed. */
  pipeline?: SyntaxNode;
}

export const writesFile = (node: Redirection): boolean => node.type === "Redirect" && /^&?>[>|]?$/.test(node.operator);

function echoed(node: SyntaxNode | undefined): string | undefined {
  if (node?.type !== "Command" || node.name?.value !== "echo" || node.redirects.length > 0) return undefined;
  return node.args.map((word) => (word.type === "Word" ? word.value : word.text)).join(" ");
}

function endsInFile(node: SyntaxNode | undefined): boolean {
  if (node?.type === "AndOr") return endsInFile(node.commands.at(-1));
  return node?.type === "Command" && node.redirects.some(writesFile);
}

function showsFile(node: SyntaxNode | undefined): boolean {
  if (node?.type === "Pipeline") return showsFile(node.commands[0]);
  return node?.type === "Command" && /^(?:tail|head|cat|grep|rg|sed)$/.test(node.name?.value ?? "");
}

export function toldExit(statements: readonly Statement[]): ToldExit {
  const [before, last] = [statements.slice(0, -1), statements.at(-1)];
  const text = echoed(last?.command) ?? "";
  if (text.includes("$?")) return { statements: before, echoesExit: "last" };
  // The output goes to a file, which is shown after the exit code.
  const [run, echo, shown] = statements.slice(-3).map(({ command }) => command);
  if (statements.length === 3 && endsInFile(run) && echoed(echo)?.includes("$?") && showsFile(shown))
    return { statements: statements.slice(0, 1), echoesExit: "first" };
  if (/\$\{(?:PIPESTATUS\[0\]|pipestatus\[1\])\}/.test(text)) {
    const told = before.at(-1)?.command;
    return { statements: before, echoesExit: "last", pipeline: told?.type === "AndOr" ? told.commands.at(-1) : told };
  }
  if (last?.command.type !== "AndOr") return { statements };
  const { commands, operators } = last.command;
  const onError = operators.at(-1) === "||" ? echoed(commands.at(-1))?.trim() : undefined;
  if (!onError) return { statements };
  const onZero = operators.at(-2) === "&&" ? echoed(commands.at(-2))?.trim() : undefined;
  if (onZero === onError) return { statements };
  const command = { ...last.command, commands: commands.slice(0, -1), operators: operators.slice(0, -1) };
  return {
    statements: [...before, { ...last, command }],
    echoes: { onError: digest(onError), onZero: onZero ? digest(onZero) : undefined },
  };
}
