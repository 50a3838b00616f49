// The files that a block of shell commands needs.

import { shellSteps } from "../../../../../util/shell-steps";
import type { ProseLine } from "../../files/prose";
import type { Mention } from "./mentions";

const RUNNER =
  /^(?:bash|sh|zsh|source|\.|python[\d.]*|node|tsx|ts-node|bun|deno|ruby|php|perl|pwsh|uv|poetry|npx|run)$/;
const SCRIPT = /\.(?:sh|py|[cm]?[jt]s|rb|php|pl|ps1)$/;
const PATH = /^(?:\$\{?CLAUDE_(?:SKILL|PROJECT)_DIR\}?\/)?[\p{L}\d_.][\p{L}\d_./-]*$/u;
/** A line that starts with some other path is part of a listing. */
const STARTS_ITSELF = /^(?:\.\/|\$)|\.sh$/;
/** What these name need not be there before. */
const MAKES = /^(?:mkdir|touch|tee|cp|mv|rm|ln|git|test|\[\[?|if|echo|curl|wget)$/;

export interface CommandNeeds {
  needed: { at: ProseLine; mention: Mention }[];
  /** What its commands make, or only ask after. */
  optional: string[];
}

/** `lines` are those of one block. After a `cd`, nobody knows where a path starts. */
export function needsOf(lines: ProseLine[]): CommandNeeds {
  const needs: CommandNeeds = { needed: [], optional: [] };
  for (const at of lines)
    for (const { words, output } of shellSteps(at.text.replace(/^\s*\$ /, ""))) {
      const [program = ""] = words;
      const paths = words.filter((word) => PATH.test(word) && (word.includes("/") || SCRIPT.test(word)));
      if (output) needs.optional.push(output.path);
      if (MAKES.test(program) || at.text.includes("2>/dev/null")) needs.optional.push(...paths);
      else {
        const run = words.find((word) => !RUNNER.test(word) && !word.startsWith("-"));
        for (const written of paths) {
          const isRun = written === run && SCRIPT.test(written);
          if (written !== program || STARTS_ITSELF.test(written))
            needs.needed.push({
              at,
              mention: { kind: "command", written, isLoose: !isRun || !/[^.]\//.test(written) },
            });
        }
      }
      // The lines of a here-document are no commands.
      if (/^(?:cd|pushd)$/.test(program) || at.text.includes("<<")) return needs;
    }
  return needs;
}
