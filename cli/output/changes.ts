// Showing a change to a user's file, and asking before it is made.

import { once } from "node:events";
import { createInterface } from "node:readline";
import { structuredPatch } from "diff";
import type { FileEdit } from "../../core/analysis/health/edits";
import { maskFile } from "../../core/util/secrets/files";
import { harmless, paint } from "./terminal";

/** The lines around the change are the user's own, but what is printed may end up in a log or with a model. */
export function changeLines({ path, before, after, makesExecutable }: FileEdit): string[] {
  const note = makesExecutable ? " (made executable)" : before === "" ? " (new)" : "";
  const hunks = structuredPatch(path, path, maskFile(before), maskFile(after)).hunks.flatMap(
    ({ oldStart, oldLines, newStart, newLines, lines }) => [
      paint("dim", `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
      ...lines
        .map((line) => harmless(line.replace(/\r$/, "")))
        .map((line) => (/^[+-]/.test(line) ? paint(line.startsWith("+") ? "green" : "red", line) : line)),
    ],
  );
  return [paint("bold", harmless(path + note)), ...hunks];
}

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

export async function confirmed(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  prompt.setPrompt(`${question} [y/N] `);
  prompt.prompt();
  const [answer = ""] = await Promise.race([once(prompt, "line"), once(prompt, "close")]);
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}
