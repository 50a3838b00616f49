// A lesson as a rule in `rules.json`.

import { digest } from "../../../util/digest";
import { appendJson } from "../../../util/file-edits";
import { jsonTree } from "../../../util/json-file";
import { readLintRules } from "../lint-rules";
import type { Wording } from "./wording";

export interface LintDraft extends Wording {
  pattern: string;
  extensions: string[];
  /** What the pattern finds, for the rule's id. */
  sample?: string;
  ref: string;
}

export function withLintRule(before: string, { pattern, extensions, sample = "", ref, ...words }: LintDraft): string {
  const { entries, problems } = readLintRules(before);
  const root = jsonTree(before);
  if (root && problems.some(({ message }) => message.startsWith("It has no list")))
    throw new Error('It has no list of "rules".');
  const name = `no-${
    sample
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join("-") ?? digest(pattern).slice(0, 6)
  }`;
  const isTaken = before.includes(`"${name}"`);
  // Some linters take extensions and some globs, so it is spelled as the file's other rules are.
  const [style = ""] = entries.flatMap(({ files }) => files.flatMap(({ source }) => source.match(/\*\*\/\*|\*/) ?? []));
  return appendJson(before, root?.type === "array" ? [] : ["rules"], {
    id: isTaken ? `${name}-${digest(pattern + extensions).slice(0, 4)}` : name,
    rule: words.title,
    files: extensions.length > 0 ? extensions.map((extension) => style + extension) : undefined,
    pattern,
    violation_tpl: `${words.cause.replace(/[{}]/g, "$&$&")} {line}`,
    fix: words.rightWay,
    ref,
    _symptom: words.symptom,
  });
}
