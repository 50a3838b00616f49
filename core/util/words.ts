// The words of what people type, in any script, and how telling each is among a project's own prompts.

import { once, sum } from "./collections";

const segmenter = once(() => new Intl.Segmenter("en", { granularity: "word" }));

const MAX_CHARS = 400;
/** Most endings of a word come after this many letters. */
const STEM = 7;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** Japanese writes its particles and endings in this script. */
const GRAMMAR = /^\p{sc=Hiragana}+$/u;

function stemOf(word: string): string {
  // A Korean particle is joined to its word, which as a rule has two syllables.
  return /^\p{sc=Hangul}/u.test(word) ? word.slice(0, 2) : word.replace(/(?<=[a-z]{2}[^s])s$/, "").slice(0, STEM);
}

/** Each once, in order, without case and endings. */
export function wordsOf(text: string): string[] {
  const plain = text
    .slice(0, MAX_CHARS)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/https?:\/\/\S+|['’]/g, "");
  const words = (plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((run) =>
    UNSPACED.test(run) || /\p{sc=Hangul}/u.test(run)
      ? [...segmenter().segment(run)].map(({ segment }) => segment)
      : run,
  );
  return [...new Set(words.filter((word) => /\p{L}/u.test(word) && !GRAMMAR.test(word)).map(stemOf))];
}

/** Fewer words may be a "go on" in any language. Chinese says as much in two. */
export function isSentence(words: string[]): boolean {
  return words.length >= 3 || words.filter((word) => /^[\p{sc=Han}\p{sc=Katakana}ー]{2}/u.test(word)).length >= 2;
}

export const listed = (words: string): string[] => (words ? words.split(" ") : []);

export type Weigh = (word: string) => number;

/**
 * A word weighs by how rare it is among the texts. Few texts say little of that, so its length counts too: in every
 * language the commonest words are the shortest.
 */
export function weightsOf(texts: string[][]): Weigh {
  const counts = new Map<string, number>();
  for (const words of texts) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return (word) => Math.log((texts.length + 50) / ((counts.get(word) ?? 0) + 2)) * fullnessOf(word);
}

/** From 0 to 1, by its length. */
export function fullnessOf(word: string): number {
  const letters = word.length * (/[\p{sc=Han}\p{sc=Hangul}]/u.test(word) ? 2.5 : 1);
  return Math.min(1, letters / 5) ** 2;
}

/** From 0 to 1: the cosine of two texts' words. */
export function likenessOf(one: string[], other: string[], weigh: Weigh): number {
  const shared = one.filter((word) => other.includes(word));
  return sum(shared, weigh) / Math.sqrt(sum(one, weigh) * sum(other, weigh) || 1);
}

/** Prose in another script still has names and code in Latin letters. */
export function isLatin(text: string): boolean {
  const letters = text.slice(0, MAX_CHARS).match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => /\p{sc=Latin}/u.test(letter)).length >= 0.8 * letters.length;
}
