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

const PARTS = /.{1,65536}/gsu;

/** JSON leaves some control characters as they are, and terminals obey those too. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(value).replace(CONTROLS, escaped);
  // A long text would be copied twice more on its way out.
  for (const { 0: part, index } of json.matchAll(PARTS))
    process.stdout.write(index + part.length < json.length ? part : `${part}\n`);
}

export function tell(message: string): void {
  process.stderr.write(`reins: ${harmless(message)}\n`);
}
