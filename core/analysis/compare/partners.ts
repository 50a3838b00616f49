// The sessions that one is likely to be compared with.

import { projectOf } from "../../model/projects";
import type { Summary } from "../../model/session";
import { foldText } from "../../util/fold";

export interface Candidate extends Summary {
  /** The start of its first prompt. */
  prompt: string | null;
}

export interface Partners {
  title: string;
  sessions: Candidate[];
}

const TITLES = ["Same project and prompt", "Same prompt", "Same project", "Other sessions"];

/** The likeliest group first, and in each the session that is nearest in time. Without `own`, one group as given. */
export function partnersOf(own: Candidate | undefined, all: Candidate[], words = ""): Partners[] {
  const wanted = foldText(words.trim());
  const found = all.filter(
    ({ id, title, prompt, project, model }) =>
      id !== own?.id && foldText([id, title, prompt, project, model].join("\n")).includes(wanted),
  );
  if (!own) return found.length > 0 ? [{ title: "Sessions", sessions: found }] : [];
  const rank = ({ prompt, ...other }: Candidate): number =>
    (prompt && foldText(prompt) === foldText(own.prompt ?? "") ? 0 : 2) +
    (other.project && projectOf(other) === projectOf(own) ? 0 : 1);
  const distance = ({ startedAt }: Candidate): number => Math.abs(startedAt - own.startedAt);
  found.sort((a, b) => distance(a) - distance(b));
  return TITLES.map((title, index) => ({ title, sessions: found.filter((other) => rank(other) === index) })).filter(
    ({ sessions }) => sessions.length > 0,
  );
}
