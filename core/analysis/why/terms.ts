// The words by which an action and an instruction are compared.

const STOP_WORDS = new Set(
  `a about after all also always an and any are as at be been before but by can could do does don each every for from has have how if in into is
  it its just let may me must my need never no not now of on once one only or other our should so some such than that the their them then there
  these they this those to up us use used user using want was we what when where which while who will with would you your`.split(
    /\s+/,
  ),
);

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]+/gu;

/** Enough to make "tests", "testing" and "tested" one word. */
function stem(word: string): string {
  const root =
    word.length > 4 ? word.replace(/(ing|ed|es|(?<!s)s|e)$/, "") : word.replace(/(?<=\w{2}[^s])s$|(?<=\w{3})e$/, "");
  return root.replace(/(\w)\1$/, "$1");
}

/** Each term, with the word that first gave it. Scripts written without spaces give every pair of characters. */
export function termsOf(text: string): Map<string, string> {
  const terms = new Map<string, string>();
  for (const word of text
    .replace(UNSPACED, " ")
    .toLowerCase()
    .match(/[\p{L}\p{N}]{2,}/gu) ?? []) {
    if (!STOP_WORDS.has(word) && !/^\d+$/.test(word) && !terms.has(stem(word))) terms.set(stem(word), word);
  }
  for (const run of text.match(UNSPACED) ?? []) {
    for (let index = 0; index + 1 < run.length; index++)
      terms.set(run.slice(index, index + 2), run.slice(index, index + 2));
  }
  return terms;
}
