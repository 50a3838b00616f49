// The harness files that are on record for a session.

import { extended, groupBy, indexAtTime } from "../util/collections";
import { baseName } from "../util/text";
import type { HarnessFile, Ref } from "./evidence";
import { type Fact, factsOf, type LoadFact, loadAs } from "./facts";
import type { Source } from "./sources";

export interface Snapshot {
  at: number;
  files: HarnessFile[];
  /** The user's home folder. */
  home?: string;
  /** Set where it was made afterwards from git. */
  commit?: string;
  ref: Ref;
}

/** A copy that is taken within this time shows what a session had. */
export const WATCHED_MS = 60_000;

/** Of the session's own records. */
export function lastTimeOf(facts: readonly Fact[]): number {
  return facts.reduce((last, { type, at = 0 }) => (type === "snapshot" ? last : Math.max(last, at)), 0);
}

/** The earliest first. Those made from git take in what a copy from after the session can tell, and replace it. */
export function snapshotsOf(facts: readonly Fact[], load: LoadFact): Snapshot[] {
  const all = factsOf(facts, "snapshot");
  const until = all.some(({ commit }) => commit) ? lastTimeOf(facts) + WATCHED_MS : Infinity;
  return all
    .filter(({ at = 0 }) => at <= until)
    .map(({ at = 0, home, commit, ref }) => ({
      at,
      home,
      commit,
      ref,
      files: loadAs(load, "snapshot", ref)?.content ?? [],
    }))
    .sort((one, other) => one.at - other.at);
}

/** How sure a line of this file is, and whose. */
export function lineOrigin(
  file: Pick<HarnessFile, "isLater" | "commit" | "plugin"> | undefined,
): Pick<Source, "lineIn" | "commit" | "plugin"> {
  const owner = file?.plugin ? { plugin: file.plugin } : {};
  if (file?.commit) return { lineIn: "git", commit: file.commit, ...owner };
  return { lineIn: file?.isLater ? "later_copy" : undefined, ...owner };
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
    return file ? extended(file, { isLater: (file.modifiedAt ?? 0) > endedAt, isReplaced }) : [];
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

/** A file in the next copy that was last changed before the moment is as it was then, whenever it was copied. */
export function filesAt(snapshots: Snapshot[], at: number): HarnessFile[] {
  const index = indexAtTime(snapshots, at, (snapshot) => snapshot.at);
  const [earlier, later] = [snapshots[index], snapshots[index + 1]];
  const isLater = (file: HarnessFile): boolean => (file.modifiedAt ?? 0) > at;
  const files = new Map(
    earlier?.files.map((file) => [file.path, earlier.commit ? extended(file, { isLater: isLater(file) }) : file]),
  );
  // A commit's time does not tell when it reached the work tree.
  for (const file of earlier && later?.commit ? [] : (later?.files ?? [])) {
    // Trust has no date, but is given and not taken back: only its lack says anything about the time before.
    const isTrusted = files.get(file.path)?.isTrusted ?? (file.isTrusted === false ? false : undefined);
    if (!isLater(file) || !earlier) files.set(file.path, { ...file, isLater: isLater(file), isTrusted });
  }
  return [...files.values()];
}

const DECIDING: HarnessFile["role"][] = ["settings", "plugin", "hook_script", "skill", "command", "agent"];

/** Moments between the same changes are one object, so that what is worked out from it can be kept. */
export function momentsOf(all: Snapshot[], project: string | null): (at: number) => Moment {
  const snapshots = all.map((snapshot) => ({
    ...snapshot,
    files: snapshot.files.filter(({ role }) => DECIDING.includes(role)),
  }));
  const changes = snapshots
    .flatMap(({ at, files }) => [at, ...files.map((file) => file.modifiedAt ?? 0)])
    .sort((a, b) => a - b);
  const moments = new Map<number, Moment>();
  return (at) => {
    const span = indexAtTime(changes, at, Number);
    const moment = moments.get(span) ?? {
      project,
      home: snapshots[0]?.home,
      files: filesAt(snapshots, at),
    };
    moments.set(span, moment);
    return moment;
  };
}

export function isPitfallsPath(path: string): boolean {
  return /^((known|common)[-_])?pitfalls\.md$/i.test(baseName(path));
}

/** The client obeys such a file, and does not show it to the model. */
export function isConfiguration(role: HarnessFile["role"]): boolean {
  return role === "settings" || role === "plugin" || role === "servers";
}

/** It belongs to a plugin that is kept outside the project. */
export function isInstalled({ plugin, scope }: HarnessFile): boolean {
  return plugin !== undefined && scope !== "project";
}
