// Corrects the line of a Markdown file that tells the agent to do what fails, and changes as little as it can.

import type { Habit } from "../../../../model/health";
import { lineEndOf } from "../../../../util/file-edits";
import { escapeRegExp } from "../../../../util/text";
import { type MarkdownLine, markdownLines } from "../../markdown-lines";
import { withoutMarker } from "../../triggers";

export interface Correction {
  /** The line that the user may edit: its number, and what it is to be. */
  at: number;
  line: string;
  /** The line itself named what fails, and now names what works. */
  isReplaced: boolean;
  /** The other lines that show the failing form, by number. */
  examples: Map<number, string>;
}

/** Such a line shows the wrong form on purpose, and would forbid the right one if that were put in its place. */
const WARNS =
  /\b(?:not|never|no longer|avoid|wrong|bad|instead of|rather than)\b|n['’]t\b|[❌✗✘🚫]|禁止|不要|不得|勿/iu;
const CODE_SPAN = /(`+)(.+?)\1/g;
const CODE_OR_PROSE = /(`+)(.+?)\1|[^`]+/g;

/** A flag goes with its value. Where one is only left out, a word after it may be its value or not, so the line is left. */
function valueOfFlag({ kind, did, instead = "" }: Habit): string {
  if (kind !== "command" || !/ --?\w[\w-]*$/.test(did) || `${instead} `.includes(`${did} `)) return "";
  const isLeftOut = did.startsWith(`${instead} `);
  return `(?:=(?:"[^"]*"|'[^']*'|\\S*[^\\s.,;])|(?!=${isLeftOut ? "| +[^\\s&|;#>-]" : ""}))`;
}

/** In code, a command counts only where one starts, as its first word may be another command's argument. */
function placesOf(habit: Habit, isCode: boolean): RegExp {
  const { kind, did } = habit;
  // A script is the same with or without `./`, and with either slash.
  const words = did.split(" ").map((word) => {
    const isScript = kind === "command" && /^(?:\.\/|[\w.-]*\w\/)/.test(word);
    const spelt = isScript ? `(?:\\./)?${escapeRegExp(word.replace(/^\.\//, ""))}` : escapeRegExp(word);
    return spelt.replaceAll("/", "[/\\\\]");
  });
  const own = words.join(" +") + valueOfFlag(habit);
  const before = kind === "command" && isCode ? "(?<=(?:^|[;&|($>])\\s{0,40})" : "(?<![\\w-]|[\\w-][./\\\\])";
  return new RegExp(`${before}${own}(?![\\w-]|[.:]\\w${kind === "path" ? "" : "|/"})`, "g");
}

/** In prose, a single plain word may be meant as a word, so it is left there. */
function replaced({ kind, text }: MarkdownLine, habit: Habit, instead: string): string {
  const swap = (part: string, isCode: boolean): string =>
    part.replace(placesOf(habit, isCode), (found, at: number) => {
      const right = found.includes("\\") ? instead.replaceAll("/", "\\") : instead;
      // The right form may hold the wrong one.
      return right.includes(found) && part.startsWith(right, at - right.indexOf(found)) ? found : right;
    });
  if (kind === "code") return swap(text, true);
  const isPlainWord = !/[ ./]/.test(habit.did);
  return text.replace(CODE_OR_PROSE, (whole, fence?: string, code = "") =>
    fence ? fence + swap(code, true) + fence : isPlainWord ? whole : swap(whole, false),
  );
}

/** A sentence warns of what it holds, and a comment or a lead-in of the lines below it. */
function isWarning(lines: MarkdownLine[], index: number, { did }: Habit): boolean {
  const { kind, text = "" } = lines[index] ?? {};
  const clauses = text.split(/[.;!?]\s|[。；]/).filter((clause) => clause.includes(did));
  const leads = lines
    .slice(Math.max(0, index - 20), index)
    .filter((own) => own.kind !== "code" || /^\s*(#|\/\/)/.test(own.text));
  const isItem = (own: MarkdownLine): boolean =>
    own.kind === "prose" && withoutMarker(own.text) !== own.text.trimStart();
  const isListed = withoutMarker(text) !== text.trimStart();
  const lead = kind === "code" ? leads.at(-1) : isListed ? leads.findLast((own) => !isItem(own)) : undefined;
  return [...clauses, lead?.text ?? ""].some((words) => WARNS.test(words.replace(CODE_SPAN, "")));
}

/** Where a note can follow the line without breaking its sentence, table, heading or block of code. */
function noted(lines: MarkdownLine[], index: number, source: string[], note: string): Pick<Correction, "at" | "line"> {
  const { kind, text = "" } = lines[index] ?? {};
  const goesOn = (own: MarkdownLine, place: number): boolean => {
    const next = lines[place + 1];
    if (next?.line !== own.line + 1 || next.kind !== kind) return false;
    if (kind === "code") return place === index || !/^\s*(```|~~~)\s*$/.test(own.text);
    return (
      kind === "prose" &&
      !/[.!?。！？][*_]*\s*$|\|\s*$/.test(own.text) &&
      withoutMarker(next.text) === next.text.trimStart()
    );
  };
  const at = lines.find((own, place) => place >= index && !goesOn(own, place))?.line ?? 1;
  const last = source[at - 1] ?? "";
  if (kind !== "prose") return { at, line: `${last}\n\n${last.match(/^ {0,3}(?! )/)?.[0] ?? ""}${note}` };
  if (text.trimStart().startsWith("|"))
    return { at, line: last.replace(/\s*\|?\s*$/, (end) => ` (${note.replaceAll("|", "\\|")})${end}`) };
  const [words, rest] = [last.trimEnd(), last.slice(last.trimEnd().length)];
  // What a colon leads into must still follow it.
  if (/[:：][*_]*$/.test(words)) return { at, line: last.replace(/[:：][*_]*\s*$/, (end) => ` (${note})${end}`) };
  return { at, line: `${words}${/[.!?。！？][*_)"”]*$/.test(words) ? "" : "."} ${note}${rest}` };
}

function sourceLines(source: string): string[] {
  return source.replace(/^\ufeff/, "").split(/\r\n?|\n/);
}

/** Whether the line is one sentence or item that does nothing but point to the path, and that no other line leans on. */
export function onlyPointsTo(source: string, at: number, path: string): boolean {
  const [before = "", text = "", after = ""] = ["", ...sourceLines(source)].slice(at - 1, at + 2);
  const isItem = (line: string): boolean => /^[-*+] /.test(line);
  const [span, other] = [...text.matchAll(CODE_SPAN)].map((found) => found[2]?.replace(/^\.\/|\/$/g, ""));
  const words = text.replace(CODE_SPAN, "").replace(/[.。]\s*$/, "");
  const isWhole = (isItem(text) || /^(?:#.*)?$/.test(before)) && (after.trim() === "" || isItem(after));
  // A path outside the project may be there for the rest of the team.
  if (/^(?:[/~$]|\w:)/.test(path)) return false;
  return span === path && !other && isWhole && !/^[\s#|]|[.,;|，。；、]|[:：]\s*$|\b(?:and|or|then)\b/.test(words);
}

/** `note` is added to a line that does not itself name what fails, or where nothing is known to work in its place. */
export function correctionOf(source: string, at: number, habit: Habit, note: string): Correction {
  const whole = sourceLines(source);
  const lines = markdownLines(source).map((own) => ({ ...own, text: whole[own.line - 1] ?? "" }));
  const index = lines.findIndex(({ line }) => line === at);
  if (index < 0) throw new Error(`Line ${at} is not one that Reins can correct.`);
  const { instead } = habit;
  const examples = new Map(
    lines.flatMap((own, place): [number, string][] => {
      const text = instead ? replaced(own, habit, instead) : own.text;
      return text === own.text || isWarning(lines, place, habit) ? [] : [[own.line, text]];
    }),
  );
  const line = examples.get(at);
  const own = line === undefined ? noted(lines, index, whole, note) : { at, line };
  examples.delete(own.at);
  return { ...own, isReplaced: line !== undefined, examples };
}

/** Each line keeps its own end. One that is made empty is removed. */
export function withLines(source: string, changed: Map<number, string>): string {
  const bom = source.match(/^\ufeff/)?.[0] ?? "";
  const lines = source.slice(bom.length).match(/[^\r\n]*(?:\r\n?|\n|$)/g) ?? [];
  const edited = lines.map((line, index) => {
    const text = changed.get(index + 1);
    if (text === undefined) return line;
    return text && text.replace(/\r\n?|\n/g, lineEndOf(source)) + (line.match(/[\r\n]*$/)?.[0] ?? "");
  });
  return bom + edited.join("");
}
