// The harness files that are on record for a session.

import { groupBy, indexAtTime } from "../util/collections";
import { baseName } from "../util/text";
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
  return factsOf(facts, "snapshot")
    .map(({ at = 0, home, ref }) => ({ at, home, files: loadAs(load, "snapshot", ref)?.content ?? [] }))
    .sort((one, other) => one.at - other.at);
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

/** What is known of a session when its pieces are traced to files. */
export interface Setting {
  project: string | null;
  /** Every recorded version of its harness files, the earliest first. */
  files: HarnessFile[];
}

/** The settings and hook scripts as they were when a call was made. One marked `isLater` is from after that. */
export interface Moment extends Setting {
  home?: string;
}

/** A file in the next snapshot that was last changed before the moment is as it was then, whenever it was copied. */
function filesAt(at: number, earlier: Snapshot | undefined, later: Snapshot | undefined): HarnessFile[] {
  const files = new Map(earlier?.files.map((file) => [file.path, file]));
  for (const file of later?.files ?? []) {
    const isLater = (file.modifiedAt ?? 0) > at;
    // Trust has no date, but is given and not taken back: only its lack says anything about the time before.
    const isTrusted = files.get(file.path)?.isTrusted ?? (file.isTrusted === false ? false : undefined);
    if (!isLater || !earlier) files.set(file.path, { ...file, isLater, isTrusted });
  }
  return [...files.values()];
}

/** Moments between the same changes are one object, so that what is worked out from it can be kept. */
export function momentsOf(all: Snapshot[], project: string | null): (at: number) => Moment {
  const snapshots = all.map((snapshot) => ({
    ...snapshot,
    files: snapshot.files.filter(({ role }) => ["settings", "hook_script", "skill"].includes(role)),
  }));
  const changes = snapshots
    .flatMap(({ at, files }) => [at, ...files.map((file) => file.modifiedAt ?? 0)])
    .sort((a, b) => a - b);
  const moments = new Map<number, Moment>();
  return (at) => {
    const span = indexAtTime(changes, at, Number);
    const index = indexAtTime(snapshots, at, (snapshot) => snapshot.at);
    const moment = moments.get(span) ?? {
      project,
      home: snapshots[0]?.home,
      files: filesAt(at, snapshots[index], snapshots[index + 1]),
    };
    moments.set(span, moment);
    return moment;
  };
}

export function isPitfallsPath(path: string): boolean {
  return /^((known|common)[-_])?pitfalls\.md$/i.test(baseName(path));
}
