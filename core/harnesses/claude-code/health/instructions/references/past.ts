// What git knows of the paths that are missing: whether they were there, where they went, and which came first, the
// line or the removal.

import type { Removal, Subject } from "../../../../../model/interfaces/check";
import { firstOf } from "../../../../../util/collections";
import { pathBelow } from "../../../../../util/recorded-paths";
import type { Missing } from "./missing";

export interface Past extends Removal {
  /** From the project's folder, as `to` is. */
  path: string;
  /** `stale`: the line stood while the path was there. `later`: it was added once the path was gone. */
  line?: "stale" | "later";
}

const MAX_MOVES = 3;

/** A path may have moved again since. */
function followed(removals: Map<string, Removal>, { project, tree }: Subject): Map<string, Removal> {
  const isGone = (to: string | undefined): to is string => to !== undefined && !tree.kindOf(`${project}/${to}`);
  let all = [...removals];
  for (let moves = 1; moves <= MAX_MOVES; moves++) {
    const next = tree.removalsOf(moves < MAX_MOVES ? all.map(([, { to }]) => to).filter(isGone) : []);
    all = all.map(([path, own]) => [path, isGone(own.to) ? { ...own, to: next?.get(own.to)?.to } : own]);
  }
  return new Map(all);
}

/** Undefined where git cannot tell. */
export function pastsOf(all: Missing[], subject: Subject): Map<Missing, Past> | undefined {
  const { project, tree } = subject;
  const known = tree.removalsOf(all.flatMap(({ places }) => places));
  if (!known) return undefined;
  const removals = followed(known, subject);
  const removed = all.flatMap((missing) => {
    const past = firstOf(missing.places, (path): Past | undefined => {
      const removal = removals.get(path);
      return removal && { ...removal, path };
    });
    return past ? { missing, past } : [];
  });
  const texts = tree.textsBefore(
    removed.map(({ missing, past }) => ({ commit: past.commit, path: pathBelow(project, missing.file.path) ?? "" })),
  );
  return new Map(
    removed.map(({ missing, past }, index): [Missing, Past] => {
      const text = texts[index];
      if (text?.includes(missing.at.text.trim())) return [missing, { ...past, line: "stale" }];
      const isReworded = text
        ?.split("\n")
        .some((line) => line.includes(missing.written) && !missing.file.text.includes(line.trim()));
      return [missing, isReworded === false ? { ...past, line: "later" } : past];
    }),
  );
}
