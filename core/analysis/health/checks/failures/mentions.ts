// Where a text names a command, a path or a name, and whether it asks for it there or warns against it.

import type { Fault } from "../../../../model/failures";
import { escapeRegExp } from "../../../../util/text";

export interface Mention {
  /** The whole line, and where it starts. */
  text: string;
  offset: number;
  /** What stands from the mention to the end of its code span, or else of its line. */
  rest: string;
  form: "span" | "block" | "prose";
  asks: boolean;
}

const MAX_LINE = 2000;
const FENCE = /^\s*(?:`{3,}|~{3,})/;
const NEGATION =
  /(?<![\p{L}-])(?:never|not|no|cannot|\w+n['’]t|avoid|instead of|rather than|forbidden|prohibited|banned|blocked|deprecated|obsolete|legacy|removed|renamed|replaced|formerly|wrong|bad|incorrect|broken|nicht|nie|niemals|kein\p{L}*|statt|anstatt|jamais|pas|évite\p{L}*|au lieu|nunca|não|evit\p{L}+|en (?:lugar|vez) de|em vez de|non|mai|niet|nooit|не|никогда|нельзя|вместо)(?![\p{L}-])|不要|不得|不能|不用|不可|不是|禁止|切勿|请勿|避免|别用|而非|弃用|ない|ません|ではなく|代わりに|않|말고|마세요|금지|대신|[❌🚫⛔✗✘]/giu;
/** As in "never commit without `x`", which asks for it. */
const UNDONE =
  /\b(?:forget|skip|without|until|unless|before|ohne|vergiss|sans|oublie\w*|sin|sem)\b|忘|(?<!\p{L})без /iu;
const APPROVAL = /[✅✓✔]|\b(?:correct|good|right|instead|do)\b/i;
const CLAUSE_END = /[.!?;:,](?=\s|$)|[。！？；，、|—–()（）]| - |\b(?:but|then)\b/;
const SENTENCE_END = /[.!?;](?=\s|$)|[。！？；|—–]| - |\b(?:but|use|run)\b(?<!(?:not|n['’]t|never) \w+)/i;

const isNegated = (text: string): boolean => text.search(NEGATION) >= 0;
const withoutCode = (text: string): string => text.replace(/`[^`]*`/g, "§");

/** A negation reaches forward over a list, as in "never run `a`, `b` or `c`", and backward only within its clause. */
function warnsAgainst(before: string, after: string): boolean {
  const sentence = withoutCode(before).split(SENTENCE_END).at(-1) ?? "";
  const negation = [...sentence.matchAll(NEGATION)].at(-1);
  if (negation && !UNDONE.test(sentence.slice(negation.index))) return true;
  // What "not" or "instead of" leads up to is another thing, as in "`a`, not `b`".
  const [clause = ""] = withoutCode(after)
    .replace(/^\s*[:(（—–#-]\s*/, "")
    .split(CLAUSE_END);
  const [own = ""] = clause.split(/\b(?:before|after|to|so|if|when|and|instead of|rather than)\b|而非|而不是/i);
  return isNegated(own) && !own.includes("§");
}

/** It matches the thing as words of their own. */
export function patternOf({ kind, did, name }: Pick<Fault, "kind" | "did" | "name">): RegExp {
  const words = did.split(" ").map((word) => escapeRegExp(word).replaceAll("/", "[/\\\\]"));
  if (kind === "path") {
    const forms = [did, name ?? did].map((path) =>
      escapeRegExp(path.replace(/^\.\/|\/$/g, "")).replaceAll("/", "[/\\\\]"),
    );
    return new RegExp(`(?<![\\w./\\\\-])(?:\\.[/\\\\])?(?:${forms.join("|")})(?![\\w-]|[./\\\\]\\w)`, "g");
  }
  const spelt = kind === "flag" ? `${words.slice(0, -1).join(" +")}(?: [^\`|;&]*?)? ${words.at(-1)}` : words.join(" +");
  const start = kind === "skill" || kind === "agent" ? "[/@$]?" : "(?:\\./)?";
  return new RegExp(`(?<![\\w./-])${start}${spelt}(?![\\w/-]|[.:]\\w)`, "g");
}

export function mentionsIn(source: string, pattern: RegExp): Mention[] {
  if (source.search(pattern) < 0) return [];
  const mentions: Mention[] = [];
  // What a heading, the line before a list, or a comment in a block says of the lines below it.
  const against = { heading: false, lead: false, comment: false };
  let isBlock = false;
  for (const { 0: whole, index: offset } of source.matchAll(/^.+/gm)) {
    const text = whole.slice(0, MAX_LINE);
    const isBad = (): boolean => warnsAgainst(text.replace(/[:：*\s]+$/, ""), "");
    if (FENCE.test(text)) {
      isBlock = !isBlock;
      against.comment = false;
      continue;
    }
    const isComment = isBlock && /^\s*(?:#|\/\/)/.test(text);
    const isItem = isBlock || /^\s*(?:[-*+|]|\d+[.)])\s|^\s{2,}/.test(text);
    if (!isItem) against.lead = false;
    for (const { 0: found, index } of isComment ? [] : text.matchAll(pattern)) {
      const [before, after] = [text.slice(0, index), text.slice(index + found.length)];
      const isSpan = !isBlock && before.split("`").length % 2 === 0;
      const rest = found + (isSpan ? after.split("`", 1).join() : after);
      const [lead, tail] = isSpan
        ? [before.slice(0, before.lastIndexOf("`")), text.slice(index + rest.length + 1)]
        : [isBlock ? "" : before, isBlock ? (after.match(/\s#.*/)?.[0] ?? "") : after];
      const isUnder = (against.heading || against.lead || against.comment) && !APPROVAL.test(lead);
      const form = isBlock ? "block" : isSpan ? "span" : "prose";
      mentions.push({ text, offset, rest, form, asks: !isUnder && !warnsAgainst(lead, tail) });
    }
    if (isComment) against.comment = isBad();
    else if (!isBlock && /^#+ /.test(text)) against.heading = isBad();
    else if (!isItem && /[:：]\W*$/.test(text)) against.lead = isBad();
  }
  return mentions;
}
