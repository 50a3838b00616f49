// Drafts of checks, by a person or an agent: what one makes of history, and the change that saves it.

import { isDeepStrictEqual } from "node:util";
import { Coverage } from "../../../core/analysis/rules";
import { type WrittenCheck, withCheck } from "../../../core/analysis/rules/checks";
import { maskedHistory } from "../../../core/analysis/rules/masked-history";
import type { CheckDraft } from "../../../core/analysis/rules/requests";
import { CHECKS_FILE, type Entry, ruleNamed } from "../../../core/analysis/rules/rule-set";
import type { Store } from "../../../db/store/connection";
import { draftConfig } from "../health/edits";
import { ruleSubject } from "./subject";

/** Files outside the repository, and those that are by convention not committed. */
const PRIVATE = /^(?:~|\/|\.\.|\w:)|\.local\./;

/** By its words, unless they name another rule too, or are not for the team that reads `reins.json`. */
function nameOf(entry: Entry, entries: Entry[]): Pick<WrittenCheck, "rule" | "path"> {
  const byWords = { rule: entry.text, path: entry.path };
  return !PRIVATE.test(entry.path) && ruleNamed(entries, byWords) === entry ? byWords : { rule: entry.id };
}

/** `rule` is an id or some words. Nothing is written. It throws where the draft cannot be saved. */
export function draftCheck(folder: string, store: Store | undefined, draft: unknown, rule: string): CheckDraft {
  const subject = ruleSubject(folder, store);
  const coverage = new Coverage(subject);
  const entry = ruleNamed(coverage.entries, { rule });
  if (typeof entry === "string") throw new Error(entry);
  const { check, ...trial } = coverage.trial(draft, entry.id);
  if (!check) throw new Error(`The check cannot be used. ${trial.problems.join(" ")}`);
  if (entry.checkFrom === CHECKS_FILE && entry.checks.some((own) => isDeepStrictEqual(own, check)))
    throw new Error(`${CHECKS_FILE} already has this check.`);
  const name = nameOf(entry, coverage.entries);
  return { trial, edit: draftConfig(subject.project, (source) => withCheck(source, name, check)) };
}

/** For an agent, which may see only these sessions, and none of their secrets. */
export function maskedCoverage(folder: string, store: Store, sessions: Set<string>): Coverage {
  const subject = ruleSubject(folder, store);
  return new Coverage({ ...subject, history: maskedHistory(subject.history, sessions) });
}
