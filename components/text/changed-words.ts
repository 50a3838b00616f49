import { diffWordsWithSpace } from "diff";
import { sum } from "@/core/util/collections";
import type { Stretch } from "./marked";

const MAX_CHANGED_WORDS = 120;
const MAX_CHARS = 20_000;

/** Where two lines have much in common, the stretches of each that are not. */
export function changedWords(before: string, after: string): [Stretch[], Stretch[]] {
  const isAffordable = before.length + after.length < MAX_CHARS;
  const parts = (isAffordable && diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS })) || [];
  const kept = sum(parts, ({ added, removed, value }) => (added || removed ? 0 : value.trim().length));
  if (kept < Math.min(before.trim().length, after.trim().length) / 3) return [[], []];
  const stretchesOf = (own: typeof parts): Stretch[] => {
    let end = 0;
    return own.flatMap(({ added, removed, value }): Stretch[] => {
      end += value.length;
      return added || removed ? [[end - value.length, end]] : [];
    });
  };
  return [stretchesOf(parts.filter(({ added }) => !added)), stretchesOf(parts.filter(({ removed }) => !removed))];
}
