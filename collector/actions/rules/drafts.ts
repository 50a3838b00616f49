// Drafts of checks, by a person or an agent: what one makes of history, and the change that saves it.

import { isDeepStrictEqual } from "node:util";
import { Coverage } from "../../../core/analysis/rules";
import { checksIn, type WrittenCheck, withCheck, withCheckReplaced } from "../../../core/analysis/rules/checks";
import { maskedHistory } from "../../../core/analysis/rules/masked-history";
import type { CheckDraft } from "../../../core/analysis/rules/requests";
import { CHECKS_FILE, type Entry, ruleAt, ruleNamed } from "../../../core/analysis/rules/rule-set";
import type { RuleCheck } from "../../../core/model/rules";
import type { Store } from "../../../db/store/connection";
import { draftConfig } from "../health/edits";
import { ruleSubject } from "../health/rule-subject";

/** Files outside the repository, and those that are by convention not committed. */
const PRIVATE = /^(?:~|\/|\.\.|\w:)|\.local\./;

/** By its words, unless they name another rule too, or are not for the team that reads `reins.json`. */
function nameOf(entry: Entry, entries: Entry[]): Pick<WrittenCheck, "rule" | "path"> {
  const byWords = { rule: entry.text, path: entry.path };
  return !PRIVATE.test(entry.path) && ruleNamed(entries, byWords) === entry ? byWords : { rule: entry.id };
}

function named(folder: string, store: Store | undefined, rule: string): [string, Coverage, Entry] {
  const subject = ruleSubject(folder, store);
  const coverage = new Coverage(subject);
  const entry = ruleAt(coverage.entries, rule);
  if (typeof entry === "string") throw new Error(entry);
  return [subject.project, coverage, entry];
}

/** `old` is one of the rule's written checks. */
function replaced(source: string, entries: Entry[], entry: Entry, old: unknown, check?: RuleCheck): string {
  const written = checksIn(source).entries.find(
    (own) => isDeepStrictEqual(own.check, old) && ruleNamed(entries, own) === entry,
  );
  if (!written) throw new Error("It no longer has this check.");
  return withCheckReplaced(source, written, check);
}

/** `rule` is an id, some words or `FILE:LINE`. The draft takes the place of `old`, if given. It throws where it cannot be saved. */
export function draftCheck(
  folder: string,
  store: Store | undefined,
  draft: unknown,
  rule: string,
  old?: unknown,
): Required<CheckDraft> {
  const [project, coverage, entry] = named(folder, store, rule);
  const { check, ...trial } = coverage.trial(draft, entry.id);
  if (!check) throw new Error(`The check cannot be used. ${trial.problems.join(" ")}`);
  const isKnown = entry.checkFrom === CHECKS_FILE && entry.checks.some((own) => isDeepStrictEqual(own, check));
  if (isKnown && !isDeepStrictEqual(old, check)) throw new Error(`${CHECKS_FILE} already has this check.`);
  const change = (source: string): string => {
    if (!old) return withCheck(source, nameOf(entry, coverage.entries), check);
    return isKnown ? source : replaced(source, coverage.entries, entry, old, check);
  };
  return { trial, edit: draftConfig(project, change) };
}

export function draftRemoval(folder: string, store: Store | undefined, rule: string, old: unknown): CheckDraft {
  const [project, { entries }, entry] = named(folder, store, rule);
  return { edit: draftConfig(project, (source) => replaced(source, entries, entry, old)) };
}

/** For an agent, which may see only these sessions, and none of their secrets. */
export function maskedCoverage(folder: string, store: Store, sessions: Set<string>): Coverage {
  const subject = ruleSubject(folder, store);
  return new Coverage({ ...subject, history: maskedHistory(subject.history, sessions) });
}
