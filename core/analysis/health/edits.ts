// Changes to a user's files, worked out so that they can be shown before they are made.

import type { Repair } from "../../model/health";
import { groupBy } from "../../util/collections";
import { MASK } from "../../util/masked-text";

export interface FileEdit {
  path: string;
  before: string;
  after: string;
  makesExecutable?: boolean;
}

/**
 * A repair is left out if its text is no longer on its line, or if it would write the mask over a secret. `read` gives
 * a file as it is, BOM and all.
 */
export function repairEdits(repairs: Repair[], read: (path: string) => string): FileEdit[] {
  return [...groupBy(repairs, ({ path }) => path)].flatMap(([path, own]) => {
    const replacements = own.filter((repair) => repair.kind === "replace");
    const before = replacements.length > 0 ? read(path) : "";
    const lines = before.split(/(?<=\n|\r(?!\n))/);
    for (const { line, before: old, after } of replacements) {
      const found = lines[line - 1];
      if (found !== undefined && !after.includes(MASK)) lines[line - 1] = found.replace(old, () => after);
    }
    const [after, makesExecutable] = [lines.join(""), replacements.length < own.length];
    return after !== before || makesExecutable ? { path, before, after, makesExecutable } : [];
  });
}
