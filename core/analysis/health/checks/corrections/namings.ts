// The lines of today's harness that name something, and when they came.

import type { HarnessFile } from "../../../../model/evidence";
import type { SessionUse } from "../../../../model/session-use";
import type { HarnessEdits } from "../../harness-edits";
import type { Change } from "../../progress";

export interface Naming {
  file: HarnessFile;
  line: number;
  /** The line, or of a settings file the one string, such as a rule or a hook's command. */
  text: string;
  isInCodeBlock: boolean;
  /** Left out where it is not known to be new. */
  change?: Change;
  /** From when on it is known to have been there. */
  knownSince: number;
}

const MAX_OF_FILE = 20;
const JSON_STRING = /"(?:[^"\\]|\\.){1,2000}"/g;

type Place = Pick<Naming, "line" | "text" | "isInCodeBlock">;

function placesIn({ role, text }: HarnessFile): Place[] {
  let isInCodeBlock = false;
  return text.split(/\r\n?|\n/).flatMap((own, index) => {
    if (/^\s*(```|~~~)/.test(own)) isInCodeBlock = !isInCodeBlock;
    const texts = role === "settings" ? (own.match(JSON_STRING) ?? []).map((one) => one.slice(1, -1)) : [own.trim()];
    return texts.flatMap((one) => (one ? { line: index + 1, text: one, isInCodeBlock } : []));
  });
}

function originOf(
  file: HarnessFile,
  text: string,
  edits: HarnessEdits,
  last: SessionUse,
): Pick<Naming, "change" | "knownSince"> {
  const name = edits.nameOf(file.path);
  const isAdded = edits
    .all()
    .filter((edit) => edit.name === name && edit.after().includes(text) && !edit.before().includes(text));
  const edit = isAdded.at(-1);
  if (!edit) return { knownSince: file.role === "memory" ? (file.modifiedAt ?? 0) : 0 };
  const changedAt = edits.dateOf(edit, last);
  // With no older text on record, a file that was there already may have had the line all along.
  const wasThere = edits.history.harness().copies.has(name) || name in last.instructions;
  const isNew = !edit.isUnseen || !wasThere || changedAt < edit.at;
  return { change: isNew ? { changedAt, commit: edit.commit } : undefined, knownSince: changedAt };
}

/** In the order of the files and their lines. `last` is the last session that needed such a line. */
export function namingsIn(
  edits: HarnessEdits,
  last: SessionUse,
  names: (place: Place, file: HarnessFile) => boolean,
): Naming[] {
  // A name in another case is not loaded here, but was on the file system that the sessions ran on.
  const files = edits.subject.files.map(
    (file): HarnessFile =>
      file.role === "unloaded" && edits.nameOf(file.path) in last.instructions
        ? { ...file, role: "instructions" }
        : file,
  );
  return files.flatMap((file) =>
    placesIn(file)
      .filter((place) => names(place, file))
      .slice(-MAX_OF_FILE)
      .map((place) => ({ file, ...place, ...originOf(file, place.text, edits, last) })),
  );
}
