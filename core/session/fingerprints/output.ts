// Whether an answer or a thought ends by saying the same thing over and over.

import type { OutputBlock } from "../../model/claims";
import type { OutputFingerprint } from "../../model/fingerprints";
import { maxBy } from "../../util/collections";

const MIN_LENGTH = 1000;
const PIECE = 32;
/** The longest passage that is seen to come round again. */
const LOOK_BACK = 8000;
/** Nine pieces in ten must be repeats, which the rows of a table or a run of like functions are not. */
const NEW_PIECE_COST = 9;
const GIVE_UP = 8 * NEW_PIECE_COST;

/** It reads backwards and gives up early, so an ordinary text costs a few looks, however long it is. */
function repeatedEnd(text: string): Omit<OutputFingerprint, "block"> {
  let [score, best, from] = [0, 0, text.length];
  for (let at = text.length - PIECE; at > 0 && best - score < GIVE_UP; at -= PIECE) {
    const before = text.slice(Math.max(0, at - LOOK_BACK), at + PIECE - 1);
    score += before.includes(text.slice(at, at + PIECE)) ? 1 : -NEW_PIECE_COST;
    if (score > best) [best, from] = [score, at];
  }
  return { from, length: text.length - from };
}

export function fingerprintOutput(blocks: OutputBlock[]): OutputFingerprint | undefined {
  const ends = blocks.flatMap(({ text }, block) => (text.length < MIN_LENGTH ? [] : { block, ...repeatedEnd(text) }));
  return maxBy(
    ends.filter(({ length }) => length >= MIN_LENGTH),
    ({ length }) => length,
  );
}
