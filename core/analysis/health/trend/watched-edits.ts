// The edits that the copies of watched sessions show.

import type { HarnessRecord } from "../../../model/interfaces/check";
import type { FileVersion, Vitals } from "../../../model/session-use";
import { once } from "../../../util/collections";
import { ABSENT, type FileEdit, type Revision } from "./vocabulary";

interface Look {
  session: string;
  at: number;
  branch?: string;
  files: Map<string, FileVersion>;
}

export type TextOf = (version: FileVersion) => string;

function editsBetween(before: Look, after: Look, textOf: TextOf): (FileEdit & { savedAt?: number })[] {
  const textIn = (version?: FileVersion) => () => (version ? textOf(version) : "");
  return [...new Set([...after.files.keys(), ...before.files.keys()])].flatMap((name) => {
    const [old, current] = [before.files.get(name), after.files.get(name)];
    const [from, to] = [old?.digest ?? ABSENT, current?.digest ?? ABSENT];
    return from === to
      ? []
      : { name, from: [from], to, before: textIn(old), after: textIn(current), savedAt: current?.savedAt };
  });
}

/** A copy is compared with the last one of the same folder, and the user's own files with the last of the same user. */
export function watchedEdits(sessions: Vitals[], committed: Revision[], textOf: TextOf): Revision[] {
  const copies = sessions
    .flatMap((vitals) => vitals.copies.map((copy, index) => ({ ...copy, index, vitals })))
    .sort((a, b) => a.at - b.at);
  const known = new Set(
    committed.flatMap(({ edits }) => edits.flatMap(({ name, from, to }) => [...from, to].map((one) => name + one))),
  );
  const latest = new Map<string, Look>();
  return copies.flatMap(({ at, branch, home, files, index, vitals: { session, folder, versions, fileSets } }) => {
    const all = (fileSets[files] ?? []).flatMap((place) => versions[place] ?? []);
    const found = [true, false].flatMap((isOfUser) => {
      const own = all.filter(({ name }) => name.startsWith("~/") === isOfUser);
      const look = { session, at, branch, files: new Map(own.map((version) => [version.name, version])) };
      const place = isOfUser ? `user ${home}` : `folder ${folder}`;
      const before = latest.get(place);
      latest.set(place, look);
      if (!before) return [];
      for (const { name, digest } of before.files.values()) known.add(name + digest);
      // Going to another branch brings its versions back, and takes away the files that it never had.
      const isSwitch = !isOfUser && before.branch !== branch;
      const edits = editsBetween(before, look, textOf);
      return edits.flatMap((edit) =>
        isSwitch && (edit.to === ABSENT || known.has(edit.name + edit.to)) ? [] : { edit, before },
      );
    });
    const [first] = found;
    if (!first) return [];
    const savedAt = found.flatMap(({ edit: { savedAt = 0 }, before }) => (savedAt > before.at ? savedAt : []));
    return {
      id: `files-${session}${index > 0 ? `-${index}` : ""}`,
      at: savedAt.length > 0 ? Math.max(...savedAt) : at,
      sessions: [first.before.session, session],
      edits: found.map(({ edit }) => edit),
    };
  });
}

/** `sessions` have the earliest first. */
export function harnessRecord(sessions: Vitals[], commits: Revision[], textOf: TextOf): HarnessRecord {
  const edits = [...commits, ...watchedEdits(sessions, commits, textOf)].flatMap(({ at, commit, edits: own }) =>
    own.map(({ name, before, after }) => ({ name, at, commit, before: once(before), after: once(after) })),
  );
  const latest = new Map<string, { version: FileVersion; at: number }>();
  const ofTheirTime = new Set<string>();
  for (const { versions, startedAt, endedAt } of sessions) {
    for (const version of versions.filter(({ source }) => source)) {
      const { name, savedAt = 0 } = version;
      const at = Math.max(startedAt, savedAt);
      if (savedAt <= endedAt) ofTheirTime.add(name);
      if (at >= (latest.get(name)?.at ?? 0)) latest.set(name, { version, at });
    }
  }
  const copies = new Map(
    [...latest].map(([name, { version, at }]) => [
      name,
      { at, isLater: !ofTheirTime.has(name), text: () => textOf(version) },
    ]),
  );
  return { edits, copies };
}
