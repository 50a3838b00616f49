// Whether two edits that change the same lines do so at the same place.

import type { Edit, Hunk } from "../../model/actions";
import { partsOf } from "../../session/fingerprints/edits";

export interface EditPlace {
  /** The unchanged text that the edit quotes. */
  above: string;
  below: string;
  /** It takes nothing out, so its own text does not place it. */
  inserts: boolean;
  /** The first line that it changed, where the client logged that. */
  line?: number;
}

export function placeOf(edit: Edit, patch: Hunk[] | undefined, placeless: (text: string) => string): EditPlace {
  const { above, removed, below } = partsOf(edit);
  const hunk = patch?.[0];
  return {
    above: placeless(above.join("\n")).trim(),
    below: placeless(below.join("\n")).trim(),
    inserts: removed.join("").trim() === "",
    line: hunk && hunk.oldStart + hunk.lines.findIndex((line) => !line.startsWith(" ")),
  };
}

/** A quote may start or end within a line. */
export function isSamePlace(a: EditPlace, b: EditPlace): boolean {
  const agreeAbove = a.above.endsWith(b.above) || b.above.endsWith(a.above);
  const agreeBelow = a.below.startsWith(b.below) || b.below.startsWith(a.below);
  if (!agreeAbove || !agreeBelow) return false;
  const overlap = (a.above && b.above) || (a.below && b.below) || (a.above === b.above && a.below === b.below);
  return !a.inserts || Boolean(overlap) || (a.line !== undefined && a.line === b.line);
}
