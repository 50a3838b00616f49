// The lines of today's harness that name something, and when they came. This is how a change shows, whoever made it.

import type { HarnessFile } from "../../model/evidence";
import type { History, Subject } from "../../model/interfaces/check";
import type { SessionUse } from "../../model/session-use";
import { remembered } from "../../util/memo";
import type { Change } from "./progress";

export interface Naming {
  file: HarnessFile;
  line: number;
  /** The line, or of a settings file the one string, such as a rule or a hook's command. */
  text: string;
  isInCodeBlock: boolean;
  /** Left out where it is not known to be newer than any of the sessions. */
  change?: Change;
  /** Whether the session is known to have run without it. */
  isMissingIn(use: SessionUse): boolean;
}

const MAX_NAMINGS = 20;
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

function dated(file: HarnessFile, place: Place, history: History): Naming {
  const { modifiedAt } = file;
  const holds = new Map<string, boolean>();
  const isMissingIn = (use: SessionUse): boolean => {
    const copy = history.copyOf(use, file.path);
    const isOlder = modifiedAt !== undefined && modifiedAt <= use.startedAt;
    // With no copy on record, only the file's own date tells.
    if (!copy) return modifiedAt !== undefined && modifiedAt > use.endedAt;
    return copy.digest === undefined
      ? !isOlder
      : !remembered(holds, copy.digest, () => copy.text().includes(place.text));
  };
  const first = history.sessions.findIndex(isMissingIn);
  if (first < 0) return { file, ...place, isMissingIn };
  const [lacking, having] = [history.sessions[first], history.sessions.slice(first).find((use) => !isMissingIn(use))];
  const copy = having && history.copyOf(having, file.path);
  const before = having ? history.sessions[history.sessions.indexOf(having) - 1] : history.sessions.at(-1);
  const savedAt = copy?.savedAt || modifiedAt || 0;
  const [earliest, latest] = [(before ?? lacking)?.startedAt ?? 0, having?.startedAt ?? Infinity];
  const changedAt = Math.min(Math.max(savedAt, earliest + 1), latest - 1);
  return { file, ...place, change: { changedAt, commit: copy?.commit }, isMissingIn };
}

/** In the order of the files and their lines. */
export function namingsIn(
  files: Subject["files"],
  history: History,
  names: (place: Place, file: HarnessFile) => boolean,
): Naming[] {
  return files
    .flatMap((file) =>
      placesIn(file)
        .flatMap((place) => (names(place, file) ? { file, place } : []))
        .slice(-MAX_NAMINGS),
    )
    .map(({ file, place }) => dated(file, place, history));
}
