// The settings and hook scripts as they were at any moment of a session.

import { indexAtTime } from "../util/collections";
import type { HarnessFile } from "./evidence";
import type { Moment } from "./interfaces/harness";
import type { Snapshot } from "./snapshots";

/** A file in the next snapshot that was last changed before the moment is as it was then, whenever it was copied. */
function filesAt(at: number, earlier: Snapshot | undefined, later: Snapshot | undefined): HarnessFile[] {
  const files = new Map(earlier?.files.map((file) => [file.path, file]));
  for (const file of later?.files ?? []) {
    const isLater = (file.modifiedAt ?? 0) > at;
    if (!isLater || !earlier) files.set(file.path, { ...file, isLater });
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
