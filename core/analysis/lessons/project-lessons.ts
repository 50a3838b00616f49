// All that a project has written down, with each lint rule joined to the pitfall that names it.

import { LRUCache } from "lru-cache";
import type { HarnessFile } from "../../model/evidence";
import { isPitfallsPath, lineOrigin } from "../../model/snapshots";
import type { Source } from "../../model/sources";
import { patternsIn } from "../../rules/evaluator/patterns";
import { groupBy } from "../../util/collections";
import { digest } from "../../util/digest";
import type { Problem } from "../../util/json-file";
import { remembered } from "../../util/memo";
import { type LintRule, readLintRules } from "./lint-rules";
import { isRunaway, runawayProblem } from "./patterns";
import { type Pitfall, readPitfalls } from "./pitfalls";

export type Sourced<Entry> = Entry & { source: Source & { path: string } };

export interface ProjectLessons {
  rules: Sourced<LintRule>[];
  pitfalls: Sourced<Pitfall>[];
  problems: Sourced<Problem>[];
}

const readBefore = new LRUCache<string, ProjectLessons>({ max: 20 });

function sourced<Entry extends { line: number }>(
  entries: Entry[],
  file: Pick<HarnessFile, "path" | "isLater" | "commit">,
): Sourced<Entry>[] {
  return entries.map((entry) => ({
    ...entry,
    source: { kind: "instructions", path: file.path, line: entry.line, ...lineOrigin(file) },
  }));
}

const ruleKey = ({ id, pattern, files }: LintRule): string =>
  JSON.stringify([id, pattern.source, files.map(({ source }) => source)]);
const pitfallKey = ({ title, triggers }: Pitfall): string =>
  JSON.stringify([title, triggers.map(({ on, pattern }) => [on, pattern.source])]);

function read(files: HarnessFile[]): ProjectLessons {
  const lessons: ProjectLessons = { rules: [], pitfalls: [], problems: [] };
  for (const file of files) {
    const rules = file.role === "lint_rules" ? readLintRules(file.text) : undefined;
    const pitfalls = rules ? undefined : readPitfalls(file.text);
    // A worktree's file and the main checkout's have most entries in common.
    const known = new Set([...lessons.rules.map(ruleKey), ...lessons.pitfalls.map(pitfallKey)]);
    lessons.rules.push(...sourced(rules?.entries.filter((rule) => !known.has(ruleKey(rule))) ?? [], file));
    lessons.pitfalls.push(...sourced(pitfalls?.entries.filter((entry) => !known.has(pitfallKey(entry))) ?? [], file));
    lessons.problems.push(...sourced((rules ?? pitfalls)?.problems ?? [], file));
  }
  return lessons;
}

/** From the latest version of each file. A `pitfalls.md` that is loaded as instructions has that role, so its name tells. */
export function projectLessons(files: HarnessFile[]): ProjectLessons {
  const own = files.filter(
    ({ role, path, isReplaced }) => !isReplaced && (role === "lint_rules" || isPitfallsPath(path)),
  );
  const latest = [...groupBy(own, ({ path }) => path).values()].flatMap((versions) => versions.slice(-1));
  const key = digest(JSON.stringify(latest.map(({ path, text, isLater, commit }) => [path, text, isLater, commit])));
  return remembered(readBefore, key, () => read(latest));
}

export function pitfallOf(rule: LintRule, { pitfalls }: ProjectLessons): Sourced<Pitfall> | undefined {
  const naming = pitfalls.filter(({ mentions }) => mentions.includes(rule.id));
  return naming.find(({ fields }) => fields.related?.text.includes(rule.id)) ?? naming[0];
}

/** The patterns that have run out of time so far. */
export function runawaysOf({ rules, pitfalls }: ProjectLessons): Sourced<Problem>[] {
  const owners = [
    ...rules.map((rule) => ({ name: `The rule ${rule.id}`, source: rule.source, patterns: patternsIn(rule) })),
    ...pitfalls.map(({ title, source, triggers }) => ({
      name: `A trigger of "${title}"`,
      source,
      patterns: triggers.map(({ pattern }) => pattern),
    })),
  ];
  return owners.flatMap(({ name, source, patterns }) =>
    patterns
      .filter(isRunaway)
      .map(runawayProblem)
      .map(({ line, message }) => ({ line, message: `${name} is off. ${message}`, source: { ...source, line } })),
  );
}
