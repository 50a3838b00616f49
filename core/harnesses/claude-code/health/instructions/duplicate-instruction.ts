import { type Check, type Detection, type Subject, shownPath } from "../../../../model/interfaces/check";
import { groupBy, sum } from "../../../../util/collections";
import { formatTokens, plural } from "../../../../util/format";
import { estimateTokens, preview } from "../../../../util/text";
import { proseOf, withoutBullet } from "../files/prose";

/** Shorter sentences, such as labels and commands, repeat with good reason. */
const MIN_SENTENCE_TOKENS = 12;
const NOTABLE_TOKENS = 25;
const EXCESSIVE_TOKENS = 300;

/** Each at the first line of its paragraph, however that is wrapped. */
function sentencesOf(source: string): { line: number; text: string; key: string }[] {
  const paragraphs: { line: number; end: number; text: string }[] = [];
  for (const { line, text } of proseOf(source).lines.filter(({ text }) => !/^\s*#|^[ |:-]*$/.test(text))) {
    const [last, words] = [paragraphs.at(-1), withoutBullet(text)];
    if (last?.end === line - 1 && words === text.trim() && !/^[|>*]/.test(words))
      Object.assign(last, { end: line, text: `${last.text} ${words}` });
    else paragraphs.push({ line, end: line, text: words });
  }
  return paragraphs.flatMap(({ line, text: whole }) =>
    whole.split(/(?<=[.!?]) |(?<=。)/).map((text) => ({ line, text, key: text.replace(/[\s*_]+/g, " ").trim() })),
  );
}

function run({ parts, files, project, home }: Subject): Detection[] {
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  const loaded = parts
    .filter(({ kind, loads }) => (kind === "instructions" || kind === "rule") && !loads.startsWith("never"))
    .map(({ path, kind, tokens }) => ({ path, isAlways: tokens.always > 0, isRule: kind === "rule" }))
    .toSorted((a, b) => Number(b.isAlways) - Number(a.isAlways) || Number(a.isRule) - Number(b.isRule));
  const firstIn = new Map<string, string>();
  return loaded.flatMap(({ path, isAlways }) => {
    const sentences = sentencesOf(texts.get(path) ?? "");
    const copies = groupBy(sentences, ({ key }) => firstIn.get(key));
    // Two files that load on demand may never meet.
    for (const { key } of isAlways ? sentences : [])
      if (!firstIn.has(key) && estimateTokens(key) >= MIN_SENTENCE_TOKENS) firstIn.set(key, path);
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
          message: `It repeats ${plural(repeated.length, "sentence")} of ${other}, so about ${formatTokens(tokens)} tokens are sent twice.`,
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
    "An instruction file or rule repeats, word for word, 25 tokens or more of a file that is always loaded, so both copies are in one window. It is a warning from 300 tokens, where both are always loaded. An AGENTS.md that a CLAUDE.md replaces, and files that each load on demand, are not compared.",
  reads: "files",
  run,
};
