// The files that a session changed, with the calls behind each.

import type { ToolCall } from "../../model/calls";
import type { Round } from "../../model/rounds";
import type { Session } from "../../model/session";
import { firstOf } from "../../util/collections";
import { folderOf, pathBelow, resolveFrom } from "../../util/recorded-paths";

/** A temporary or hidden folder. Any other may be a worktree or a sister project, in which the work was done. */
const SCRATCH = /^(?:\/private)?\/(?:tmp|var)\/|\/AppData\/|\/\.[^/]+\/(?!worktrees\/)/;

export type Worked = Pick<Session, "project" | "root" | "worktrees" | "rounds">;

export interface PlacedCall {
  round: Round;
  call: ToolCall;
  /** Among all the session's calls, in order of time. */
  position: number;
}

export interface TouchedFile {
  /** From the checkout's root, unless it lies outside. */
  path: string;
  whole: string;
  /** No part of the work, such as a plan in the client's own folder or a scratch file. */
  isOutside: boolean;
  /** `written` is the path as the call spelt it. */
  touches: (PlacedCall & { written: string; removes: boolean })[];
}

export function callsOf({ rounds }: Pick<Session, "rounds">): PlacedCall[] {
  let position = 0;
  return rounds.flatMap((round) => round.toolCalls.map((call) => ({ round, call, position: position++ })));
}

/** In the order in which they were first changed. */
export function touchedFiles({ project, root, worktrees = [] }: Worked, calls: PlacedCall[]): TouchedFile[] {
  const roots = [...worktrees, root, project].flatMap((folder) => folder ?? []);
  const files = new Map<string, TouchedFile>();
  for (const placed of calls) {
    const { wrote = [], removed = [] } = placed.call.effects ?? {};
    for (const written of new Set([...wrote, ...removed])) {
      const whole = resolveFrom(project ?? ".", written);
      const below = roots.length > 0 ? firstOf(roots, (folder) => pathBelow(folder, whole)) : whole;
      const beside = pathBelow(folderOf(root ?? project ?? "."), whole);
      const path = below || (beside && !SCRATCH.test(whole) ? `../${beside}` : whole);
      const file = files.get(whole) ?? { path, whole, isOutside: !below && SCRATCH.test(whole), touches: [] };
      const removes = removed.includes(written);
      // Tidying up elsewhere is no part of the work.
      if (removes && file.isOutside && file.touches.length === 0) continue;
      file.touches.push({ ...placed, written, removes });
      files.set(whole, file);
    }
  }
  return [...files.values()];
}

/** The project's files that were changed after a call. */
export function changedAfter(files: TouchedFile[], position: number): TouchedFile[] {
  return files.filter(({ isOutside, touches }) => !isOutside && (touches.at(-1)?.position ?? 0) > position);
}
