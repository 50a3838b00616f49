import { groupBy, sum } from "../../../collections";
import { formatTokens, plural } from "../../../format";
import type { Check, Detection, Subject } from "../../../health/check";
import { shownPath } from "../../../health/shown-path";
import { preview } from "../../../text";
import { estimateTokens } from "../../../tokens";
import { proseLines, withoutBullet } from "../prose";

/** Shorter lines, such as labels and commands, repeat with good reason. */
const MIN_LINE_TOKENS = 12;
const NOTABLE_TOKENS = 50;
const EXCESSIVE_TOKENS = 300;

function run({ parts, files, project, home }: Subject): Detection[] {
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  const loaded = parts
    .filter(({ kind, loads }) => (kind === "instructions" || kind === "rule") && !loads.startsWith("never"))
    .map(({ path, kind, tokens }) => ({ path, isAlways: tokens.always > 0, isRule: kind === "rule" }))
    .toSorted((a, b) => Number(b.isAlways) - Number(a.isAlways) || Number(a.isRule) - Number(b.isRule));
  const firstIn = new Map<string, string>();
  return loaded.flatMap(({ path, isAlways }) => {
    const lines = proseLines(texts.get(path) ?? "")
      .map(({ line, text }) => ({ line, text, key: withoutBullet(text).replace(/[\s*_]+/g, " ") }))
      .filter(({ key }) => !/^#|^[ |:-]*$/.test(key));
    const copies = groupBy(lines, ({ key }) => firstIn.get(key));
    // Two files that load on demand may never meet.
    for (const { key } of isAlways ? lines : [])
      if (!firstIn.has(key) && estimateTokens(key) >= MIN_LINE_TOKENS) firstIn.set(key, path);
    return [...copies].flatMap(([original, repeated]): Detection[] => {
      const tokens = sum(repeated, ({ key }) => estimateTokens(key));
      if (tokens < NOTABLE_TOKENS) return [];
      const other = shownPath(original, { project, home });
      return [
        {
          severity: isAlways && tokens >= EXCESSIVE_TOKENS ? "warning" : "info",
          path,
          line: repeated[0]?.line,
          about: other,
          message: `It repeats ${plural(repeated.length, "line")} of ${other}, so about ${formatTokens(tokens)} tokens are sent twice.`,
          evidence: preview(repeated[0]?.text ?? ""),
          fix: "Keep the text in one of the two files.",
        },
      ];
    });
  });
}

export const duplicateInstruction: Check = {
  name: "duplicate-instruction",
  title: "Duplicated instructions",
  description:
    "An instruction file or rule repeats, word for word, 50 tokens or more of a file that is always loaded, so both copies are in one window. It is a warning from 300 tokens, where both are always loaded. An AGENTS.md that a CLAUDE.md replaces, and files that each load on demand, are not compared.",
  reads: "files",
  run,
};
