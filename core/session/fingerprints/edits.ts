// An edit quotes as many unchanged lines as the model likes. They say where it is made, and the others what it does.

import type { Edit } from "../../model/actions";

export interface EditParts {
  above: string[];
  removed: string[];
  added: string[];
  below: string[];
}

export function partsOf({ before, after }: Edit): EditParts {
  const [old, fresh] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  const most = Math.min(old.length, fresh.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === fresh[start]) start++;
  while (start + end < most && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  return {
    above: old.slice(0, start),
    removed: old.slice(start, old.length - end),
    added: fresh.slice(start, fresh.length - end),
    below: old.slice(old.length - end),
  };
}
