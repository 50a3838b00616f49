import { diffArrays } from "diff";
import type { Source } from "../../model/sources";
import type { Difference, Pair, Texts } from "./vocabulary";

const MAX_NAMED = 4;

export interface Named {
  name: string;
  source?: Source;
  /** As recorded, and as it is compared. */
  raw: string;
  text: string;
}

export function notCompared(gaps: string[]): Texts {
  return { differences: [], same: [], quiet: 0, gaps };
}

/** Texts of one name count as one. */
function byName(texts: Named[]): Map<string, Named> {
  const joined = new Map<string, Named>();
  for (const own of texts) {
    const known = joined.get(own.name);
    const text = own.text.trimEnd();
    joined.set(
      own.name,
      known ? { ...known, raw: known.raw + own.raw, text: `${known.text}\n\n${text}` } : { ...own, text },
    );
  }
  return joined;
}

export function compareTexts(texts: Pair<Named[]>, gaps: string[] = []): Texts {
  const [a, b] = [byName(texts.a), byName(texts.b)];
  const result = notCompared(gaps);
  for (const [name, { source }] of new Map([...a, ...b])) {
    const [left, right] = [a.get(name), b.get(name)];
    if (left?.text !== right?.text)
      result.differences.push({ name, source, a: left?.text ?? null, b: right?.text ?? null });
    else {
      result.same.push(name);
      if (left?.raw !== right?.raw) result.quiet++;
    }
  }
  return result;
}

export function howItDiffers({ a, b }: Difference): string {
  return a === null ? "only in B" : b === null ? "only in A" : "differs";
}

/** Whether a part of the request is one of the files that differ, as it was sent. */
export function isOfFile({ name }: Difference, files: Texts): boolean {
  return files.differences.some((file) => name.endsWith(` · ${file.name}`));
}

/** What did not differ, as a sentence. */
export function sameSentence({ same, quiet }: Texts): string | undefined {
  if (same.length === 0) return undefined;
  const more = same.length > MAX_NAMED ? ` and ${same.length - MAX_NAMED} more` : "";
  const aside = quiet > 0 ? ` In ${quiet}, only ids, dates or folders differ.` : "";
  return `The same in both: ${same.slice(0, MAX_NAMED).join(", ")}${more}.${aside}`;
}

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
