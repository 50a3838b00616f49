// A rule is sought by its text, so it counts however it got into the window: loaded, read or quoted by a hook.

import { foldText } from "../../util/fold";
import { blankComments, bodyStart } from "../../util/markdown-file";
import { withSlashes } from "../../util/recorded-paths";
import { markdownLines } from "../lessons/markdown-lines";

/** A shorter line could be there by chance. */
const TELLING_CHARS = 10;

const letters = (text: string): string => foldText(text).replace(/[^\p{L}\p{N}]/gu, "");

/** The lines of the section that `file#heading` names, or else of the whole file. */
export function ruleLines(
  ref: string,
  read: (path: string) => string | undefined,
  folders: string[],
): string[] | undefined {
  const [path = "", anchor = ""] = withSlashes(ref).split("#");
  // People write a line number or a remark after the path.
  const names = [path.trim(), path.match(/^.*?\.\w+(?=[\s:(（：§])/)?.[0] ?? []].flat();
  const source = names.flatMap((name) => ["", ...folders].flatMap((folder) => read(folder + name) ?? []))[0];
  if (source === undefined) return undefined;
  const lines = markdownLines(blankComments(source.slice(bodyStart(source))));
  const head = anchor
    ? lines.find(({ kind, text }) => kind === "heading" && letters(text).includes(letters(anchor)))
    : undefined;
  const below = lines.slice(head ? lines.indexOf(head) : 0);
  const end = below.findIndex(({ depth = 7 }, index) => index > 0 && depth <= (head?.depth ?? 0));
  const texts = below.slice(0, end < 0 ? undefined : end).flatMap(({ text }) => text.trim() || []);
  const telling = texts.filter((text) => letters(text).length >= TELLING_CHARS);
  return [telling, texts].find(({ length }) => length > 0);
}

/** Not every line need be there, as the client fills in a skill's variables. `window` is folded. */
export function isAmong(lines: string[], window: string): boolean {
  return lines.filter((line) => window.includes(foldText(line).trim())).length > lines.length / 2;
}
