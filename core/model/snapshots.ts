// The harness files that are on record for a session.

import { groupBy } from "../util/collections";
import type { HarnessFile } from "./evidence";
import { type Fact, factsOf, type LoadFact, loadAs } from "./facts";

export interface Snapshot {
  at: number;
  files: HarnessFile[];
  /** The user's home folder. */
  home?: string;
}

/** The earliest first. */
export function snapshotsOf(facts: readonly Fact[], load: LoadFact): Snapshot[] {
  return factsOf(facts, "snapshot").map(({ at = 0, home, ref }) => ({
    at,
    home,
    files: loadAs(load, "snapshot", ref)?.content ?? [],
  }));
}

/** Every version, the earliest first: those that the client logged, and those of the snapshots. */
export function harnessFilesOf(facts: readonly Fact[], endedAt: number, load: LoadFact): HarnessFile[] {
  const reported = factsOf(facts, "injection").flatMap(({ parts: [part], hasOriginal, ref }): HarnessFile[] => {
    const text = hasOriginal ? loadAs(load, "injection", ref)?.content : undefined;
    const path = part?.source.path;
    return text && path
      ? [{ path, text, role: /[\\/]rules[\\/]/.test(path) ? "rule" : "instructions", scope: "project" }]
      : [];
  });
  const snapshots = snapshotsOf(facts, load);
  const copied = snapshots.flatMap(({ files }) => files);
  const last = new Set(snapshots.at(-1)?.files ?? reported);
  const versions = groupBy([...reported, ...copied], ({ path, text }) => `${path}\0${text}`);
  return [...versions.values()].flatMap((copies) => {
    const [file] = copies;
    const isReplaced = !copies.some((copy) => last.has(copy));
    return file ? { ...file, isLater: (file.modifiedAt ?? 0) > endedAt, isReplaced } : [];
  });
}
