// What stands around a rule can narrow it as much as its own words do: a heading, a lead-in, or a neighbouring sentence.

import type { Passage } from "../cut";

export const CONDITION =
  /\b(?:unless|without|except|until|when(?:ever)?|while|if|before|after|during|(?<!read[- ])only|alone|bare)\b|除非|未经|除了|如果|[时前后][，,]|(?:^|[\]:] )(?:in|for|on|inside) (?!this )[^:]*,|^(?:in|for|on|inside) (?!this )|^在/i;
/** A title such as "Adding a route", "To release" or "Phase 2" names one job, and what is under it holds for that job. */
const JOB = /^(?:\w+ing (?:an?|new) |(?:how )?to \w|(?:phase|stage) \d)|\bfor \w+ing\b/i;
const OPENS_WITH_IF = /^(?:if|when)\b/i;
const EXCEPTION = /\b(?:unless|except(?:ions?)?)\b(?<!\b(?:no|without) exceptions?)|除非|例外/i;

export function plainText(text: string): string {
  return text.replace(/(`[^`]*`)|[*_]{1,3}|\p{So}\ufe0f?/gu, "$1").trim();
}

export const withoutCode = (text: string): string => text.replace(/`[^`]*`/g, "`…`");

/** Without its bullet, number and emphasis. */
export function bareTitle(title: string): string {
  return plainText(title.replace(/^[-*+] /, "")).replace(/^\d+[.)] /, "");
}

/** `isAccountedFor` is true of a title whose condition the check itself has, such as "Before committing". */
export function isNarrowed(
  { text, block, headings, parents, intro }: Passage,
  isAccountedFor: (title: string) => boolean = () => false,
): boolean {
  const isCondition = (title: string): boolean =>
    !isAccountedFor(title) && (CONDITION.test(withoutCode(title)) || JOB.test(title));
  // The first heading is the file's name, in which "for" and "only" set no condition.
  const titles = [...headings.filter((title, depth) => depth > 0 || OPENS_WITH_IF.test(title)), ...parents];
  const start = block.indexOf(text);
  const [earlier, later] = [plainText(block.slice(0, start)), block.slice(start + text.length)];
  return (
    titles.map(bareTitle).some(isCondition) ||
    [earlier, plainText(intro)].some((words) => OPENS_WITH_IF.test(words)) ||
    EXCEPTION.test(later)
  );
}

/** The sentences of an item, but for those that another of them narrows. */
export function freeSentences(sentences: string[]): string[] {
  return sentences.map((sentence, index) => {
    const isUnderIf = sentences.slice(0, index).some((other) => OPENS_WITH_IF.test(other));
    return isUnderIf || sentences.slice(index + 1).some((other) => EXCEPTION.test(other)) ? "" : sentence;
  });
}
