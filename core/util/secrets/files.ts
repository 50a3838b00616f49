// Masks files: the copies that Reins keeps of a harness, and what it adds to a user's own. Every line stays where it is.

import { type JSONPath, visit } from "jsonc-parser";
import { MAX_DEPTH, withinDepth } from "../json";
import { MASK } from "../masked-text";
import { byText } from "../memo";
import { Masker, maskText } from "./masker";
import { type Edit, edited, inOrder } from "./vocabulary";

export const maskFile = byText(maskText);

/** Says which strings are secret whatever they look like. */
type IsSecret = (value: string, path: JSONPath) => boolean;

/** It stays valid JSON: no edit reaches beyond its string, and a number is replaced by a string. */
function maskJson(source: string, isSecret: IsSecret): string {
  if (withinDepth(source) !== source) return `${MASK} It is nested more than ${MAX_DEPTH} levels deep.`;
  const masker = new Masker();
  const literals: (Edit & { isString: boolean })[] = [];
  const whole: Edit[] = [];
  visit(source, {
    onLiteralValue(value, start, length, _line, _column, pathOf) {
      const literal = { start, end: start + length, text: `"${MASK}"`, isString: typeof value === "string" };
      literals.push(literal);
      if (literal.isString && isSecret(value, pathOf())) whole.push({ ...literal });
      else if (literal.isString) masker.survey(value, "");
    },
  });
  // A name may stand in another string than its value, but no value runs on from one string into the next.
  const across = new Masker();
  across.survey(source, "");
  for (const find of across.finds) if (!find.value.includes('"')) masker.learn(find);
  let next = 0;
  const found = masker.mask(source, "").map((edit): Edit => {
    while ((literals[next]?.end ?? Infinity) <= edit.start) next++;
    const literal = literals[next];
    if (!literal || edit.end <= literal.start) return edit;
    const isWithin = literal.isString && edit.start > literal.start;
    return isWithin ? { ...edit, end: Math.min(edit.end, literal.end - 1) } : { ...literal };
  });
  return edited(source, inOrder([...whole, ...found]));
}

export const jsonMasker = (isSecret: IsSecret): ((source: string) => string) =>
  byText((source) => maskJson(source, isSecret));

export const maskLintRules = jsonMasker(() => false);

/** `after` without the secrets that it adds to `before`. Those that the user's file already holds are theirs to keep. */
export function maskAdditions(before: string, after: string): string {
  const masker = new Masker();
  masker.survey(after, "");
  const own = new Set(masker.mask(before, "").map(({ start, end }) => before.slice(start, end)));
  const isNew = (value: string): boolean => !own.has(value) && !before.includes(value);
  return edited(
    after,
    masker.mask(after, "").filter(({ start, end }) => isNew(after.slice(start, end))),
  );
}
