// Two texts as rows of a side-by-side diff.

import { diffArrays } from "diff";
import type { Pair } from "./vocabulary";

const NEAR_LINES = 2;
/** Texts that differ by more lines than this are shown as one replacing the other. */
const MAX_EDIT_LENGTH = 2000;

/** Lines that both have, lines in which they differ, or how many equal lines are left out. */
export type Block = { same: string[] } | Pair<string[]> | { skipped: number };

export function blocksOf(texts: Pair<string | null>): Block[] {
  const [a, b] = [texts.a?.split("\n") ?? [], texts.b?.split("\n") ?? []];
  const parts = diffArrays(a, b, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ a, b }];
  return parts.flatMap(({ value, added, removed }, index): Block[] => {
    const [previous, next] = [parts[index - 1], parts[index + 1]];
    if (removed) return [{ a: value, b: next?.added ? next.value : [] }];
    if (added) return previous?.removed ? [] : [{ a: [], b: value }];
    const [head, tail] = [previous ? NEAR_LINES : 0, next ? NEAR_LINES : 0];
    const skipped = value.length - head - tail;
    if (skipped < 2) return [{ same: value }];
    return [{ same: value.slice(0, head) }, { skipped }, { same: value.slice(value.length - tail) }];
  });
}
