import stripAnsi from "strip-ansi";

const decoder = new TextDecoder();

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** At most so many UTF-16 units from the start, without cutting a character in two. */
export function startOf(source: string, limit: number): string {
  return source.length <= limit ? source : source.slice(0, limit).replace(/[\ud800-\udbff]$/, "");
}

export function firstLine(source: string): string {
  return source.split("\n", 1).join();
}

/** The start of a text on one line, for lists and timelines. */
export function preview(source: string, limit = 200): string {
  const line = stripAnsi(startOf(source.trimStart(), limit * 4))
    .replace(/\s+/g, " ")
    .trim();
  if (line.length <= limit) return line;
  return `${startOf(line, limit - 1)}…`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** What stands between `<tag>` and `</tag>`. */
export function tagged(source: string, tag: string): string | undefined {
  const start = source.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : source.indexOf(`</${tag}>`, start);
  return end < 0 ? undefined : source.slice(start + tag.length + 2, end);
}

/** The last part of a path recorded on any platform. */
export function baseName(path: string): string {
  const last = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return last || (path.split(/[\\/]/).findLast((part) => part !== "") ?? path);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Where a part starts in a text, each time after its last end. */
export function* placesOf(part: string, text: string): Generator<number> {
  if (part === "") return;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) yield at;
}

/** Whether the text is these pieces with anything between them. It never backtracks. */
export function fitsPieces(pieces: string[], text: string): boolean {
  const [first = "", ...middle] = pieces;
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let end = first.length;
  for (const piece of middle) {
    const start = text.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return text.slice(end).endsWith(last);
}

export function errorMessage(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(errorMessage).join("; ");
  return error instanceof Error ? error.message : String(error);
}

/** The last script that a command names, without its folder. */
export function scriptNameIn(command: string): string | undefined {
  return command.match(/(?<![^\s"'/\\])[^\s"'/\\]+\.(sh|bash|py|[cm]?[jt]s|rb|ps1)\b/g)?.at(-1);
}

export const CONTROLS = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Recorded text must not move the cursor, set the title or write to the clipboard. */
export function harmless(text: string): string {
  return stripAnsi(text).replaceAll("\r\n", "\n").replace(CONTROLS, "\ufffd");
}

export const CHARS_PER_TOKEN = 3.5;

const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
/** Where those scripts lie, which is much faster to look for. */
const DENSE_RANGE = /[\u1100-\u11ff\u2e80-\uffff]/;

/** In Chinese, Japanese and Korean a character is about one token. */
export function estimateTokens(text: string): number {
  const dense = DENSE_RANGE.test(text) ? (text.match(DENSE_SCRIPT)?.length ?? 0) : 0;
  return Math.round(dense + (text.replaceAll("\r", "").length - dense) / CHARS_PER_TOKEN);
}

/** As `preview`, but it ends between words, so that no secret is cut in two before it is masked. */
export function wholeWords(source: string, limit: number): string {
  const start = preview(source, limit);
  return start.endsWith("…") ? start.replace(/[\x21-\x7e]*…$/, "…") : start;
}

/** For a long list of names, written as a paragraph. */
export function wordSet(words: string): Set<unknown> {
  return new Set(words.trim().split(/\s+/));
}
