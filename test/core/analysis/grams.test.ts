import { expect, test } from "vitest";
import { termsOfQuery, termsOfText } from "../../../core/analysis/why/grams";
import { Query } from "../../../core/analysis/why/query";
import { seededBytes } from "../../support/random";

const ALPHABET = [...'abAB01 \n\t./_-"*é文件İß😀\u2000\ufeff\uffff\\`，>[]()~𠀀'];

function mayHold(text, query) {
  const own = termsOfText(text).split(" ");
  const { forms } = new Query(query);
  const hasAll = ({ terms, areStarts }) =>
    terms.length > 0 &&
    terms.every((term) => own.some((other) => (areStarts ? other.startsWith(term) : other === term)));
  return forms.length === 0 || forms.map(termsOfQuery).some(hasAll);
}

test("every part of a text is found by its terms", () => {
  for (let seed = 0; seed < 60; seed++) {
    const characters = Array.from(seededBytes(seed, 24), (byte) => ALPHABET[byte % ALPHABET.length]);
    for (let start = 0; start < characters.length; start++)
      for (const length of [1, 2, 3, 5, 9, 20]) {
        const query = characters.slice(start, start + length).join("");
        const found = [mayHold(characters.join(""), query), new Query(query).isIn(characters.join(""))];
        if (query.trim()) expect(found, JSON.stringify([characters.join(""), query])).toEqual([true, true]);
      }
  }
});

test("a text that has a phrase's words in another order is passed over", () => {
  expect(mayHold("Always run the tests first", "RUN the\ntests")).toBe(true);
  expect(mayHold("The tests always run first", "run the tests")).toBe(false);
});
