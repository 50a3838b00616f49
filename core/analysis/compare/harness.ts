// What the two sessions were set up with: client, model and files.

import type { HarnessFile } from "../../model/evidence";
import { shownPath } from "../../model/interfaces/check";
import { firstOf } from "../../util/collections";
import { plural } from "../../util/format";
import { withSlashes } from "../../util/recorded-paths";
import type { Subject } from "./subject";
import { compareTexts, type Named, notCompared } from "./texts";
import { both, nameOf, type Pair, type Setting, SIDES, type Texts } from "./vocabulary";

const MAX_NAMED = 5;

const SETTINGS: Record<string, (subject: Subject) => string | null | undefined> = {
  Client: ({ contexts }) => contexts.harness.title,
  "Client version": ({ session }) => session.version,
  Model: ({ first, session }) => first?.model ?? session.model,
  "Permission mode": ({ session }) =>
    firstOf(session.rounds, ({ toolCalls }) => firstOf(toolCalls, ({ decision }) => decision.mode)),
};

export function compareSettings(subjects: Pair<Subject>): Setting[] {
  return Object.entries(SETTINGS).flatMap(([name, read]) => {
    const { a, b } = both(subjects, (subject) => read(subject) ?? null);
    return a === null && b === null ? [] : { name, a, b, differs: a !== null && b !== null && a !== b };
  });
}

function nameIn(subject: Subject, { path }: HarnessFile): string {
  const { project, home } = { project: subject.session.project, home: subject.snapshot?.home };
  const place = { project: withSlashes(project ?? "\0"), home: withSlashes(home ?? "\0") };
  return subject.withoutScratch(shownPath(withSlashes(path), place));
}

/** A session that was not watched has a later copy, in which a newer file says nothing of how it started. */
function unknownIn(subject: Subject): string[] {
  const { snapshot: { at = 0, files = [] } = {}, session } = subject;
  const isNewer = ({ modifiedAt = 0 }: HarnessFile): boolean => at > session.endedAt && modifiedAt > session.startedAt;
  return files.filter(isNewer).map((file) => nameIn(subject, file));
}

export function compareFiles(subjects: Pair<Subject>): Texts {
  const lacking = SIDES.filter((side) => !subjects[side].snapshot).map(nameOf);
  if (lacking.length > 0) return notCompared([`The harness files of ${lacking.join(" and ")} are not on record.`]);
  const unknown = new Set(SIDES.flatMap((side) => unknownIn(subjects[side])));
  const files = both(subjects, (subject) =>
    (subject.snapshot?.files ?? [])
      .toSorted((a, b) => Number(b.role === "instructions") - Number(a.role === "instructions"))
      .map((file): Named => ({ name: nameIn(subject, file), raw: file.text, text: subject.placeless(file.text) }))
      .filter(({ name }) => !unknown.has(name)),
  );
  const late = SIDES.filter((side) => (subjects[side].snapshot?.at ?? 0) > subjects[side].session.endedAt).map(nameOf);
  const named = [...unknown].slice(0, MAX_NAMED).join(", ") + (unknown.size > MAX_NAMED ? ", …" : "");
  const gaps = [
    late.length > 0 &&
      `The files of ${late.join(" and ")} were copied after the session, so one that was deleted in between is missed.`,
    unknown.size > 0 && `${plural(unknown.size, "file")} had changed by then, and cannot be compared: ${named}.`,
  ];
  return compareTexts(
    files,
    gaps.filter((gap) => gap !== false),
  );
}
