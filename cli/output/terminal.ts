import { styleText } from "node:util";
import { CONTROLS, harmless } from "../../core/util/text";

export { harmless };

/** The command line was wrong, as opposed to the work failing. */
export class UsageError extends Error {}

export interface JsonOption {
  json?: boolean;
}

export type Style = Parameters<typeof styleText>[0];

export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text;
}

export function print(lines: string[]): void {
  process.stdout.write(`${lines.join("\n")}\n`);
}

/** JSON leaves some control characters as they are, and terminals obey those too. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print([JSON.stringify(value).replace(CONTROLS, escaped)]);
}

export function tell(message: string): void {
  process.stderr.write(`reins: ${harmless(message)}\n`);
}
