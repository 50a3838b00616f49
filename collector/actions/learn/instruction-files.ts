// Where a new instruction goes, so that the project's agents really load it.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { InstructionFiles, LessonHome } from "../../../core/model/interfaces/lesson-home";
import { attempt } from "../../../core/util/attempt";
import { isWithin, withSlashes } from "../../../core/util/recorded-paths";
import { readExactly } from "../../system/user-files";

/** With the case that it has on disk, which a write must keep. */
const real = (path: string): string => attempt(() => realpathSync.native(path)) ?? path;

/** The files that one agent loads at the start, the best for a new line first. */
function loadedBy(project: string, { names, fresh, imports }: InstructionFiles, seen: Set<string>): string[] {
  // On a teammate's file system, a name in another case is the same file.
  const spellings = names
    .map((name) => join(project, name))
    .flatMap((path) => [path, ...[...seen].filter((own) => own.toLowerCase() === withSlashes(path).toLowerCase())]);
  const entry = spellings.find(existsSync) ?? join(project, fresh ?? names[0] ?? "");
  const { targets = [], isPointer = false } = imports?.(attempt(() => readExactly(entry)) ?? "") ?? {};
  const imported = targets
    .map((target) => real(resolve(dirname(entry), target)))
    .filter(
      (path) => path.endsWith(".md") && existsSync(path) && isWithin(withSlashes(real(project)), withSlashes(path)),
    );
  return isPointer && imported.length === 1 ? [...imported, real(entry)] : [real(entry), ...imported];
}

/** One file where all the agents share one. `seen` are the files that their sessions had loaded. */
export function instructionFiles(project: string, homes: LessonHome[], seen: Set<string>): string[] {
  const lists = homes.map(({ instructions }) => loadedBy(project, instructions, seen));
  const shared = lists[0]?.find((path) => lists.every((list) => list.includes(path)));
  return shared ? [shared] : [...new Set(lists.flatMap((list) => list.slice(0, 1)))];
}
