import { useMemo, useState } from "react";
import type { ReplayStep } from "@/core/model/timeline";
import { type Fold, foldsAround, isLong, keyOf, startsFolded, withoutFolded } from "@/core/views/chapters";

export interface Folding {
  /** All steps but those that are folded away. */
  unfolded: ReplayStep[];
  isFolded(step: ReplayStep): boolean;
  setFolded(folds: Fold[], isFolded: boolean): void;
}

/** What holds the step at `position` is always open. */
export function useFolds(steps: ReplayStep[], folds: Map<string, Fold>, position: number): Folding {
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const [wasLong] = useState(() => isLong(steps));
  // As text, so that a step within the same folds does not lay out the whole timeline again.
  const around = useMemo(
    () =>
      foldsAround(folds, position)
        .map(({ key }) => key)
        .join("\n"),
    [folds, position],
  );
  const [keys, unfolded] = useMemo(() => {
    const open = new Set(around.split("\n"));
    const folded = [...folds.values()].filter(
      (fold) => !open.has(fold.key) && (choices.get(fold.key) ?? startsFolded(fold, wasLong)),
    );
    return [new Set(folded.map(({ key }) => key)), withoutFolded(steps, folded)] as const;
  }, [steps, folds, around, choices, wasLong]);
  return {
    unfolded,
    isFolded: (step) => keys.has(keyOf(step)),
    setFolded: (own, isFolded) =>
      setChoices((known) =>
        own.every(({ key }) => known.get(key) === isFolded)
          ? known
          : new Map([...known, ...own.map(({ key }) => [key, isFolded] as const)]),
      ),
  };
}
