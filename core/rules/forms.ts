// The kinds of checks and their fields, as the dashboard's form and a drafting agent are told of them.

import type { RuleCheck } from "../model/rules";

export interface CheckField {
  name: string;
  label: string;
  type: "text" | "list" | "boolean";
  example?: string;
  isOptional?: true;
}

interface CheckForm {
  title: string;
  brokenWhen: string;
  fields: CheckField[];
}

const list = (name: string, label: string, example: string): CheckField => ({ name, label, example, type: "list" });
const text = (name: string, label: string, example: string): CheckField => ({ name, label, example, type: "text" });
const optional = (field: CheckField): CheckField => ({ ...field, isOptional: true });

export const CHECK_FORMS: Record<RuleCheck["kind"], CheckForm> = {
  "run-before": {
    title: "Run this before that",
    brokenWhen: "the moment comes, and a command has not run since such a file was edited",
    fields: [
      list("run", "Commands", "npm test"),
      text("before", "Before", "commit"),
      optional(list("files", "After edits of", "src/**")),
      optional({ name: "pass", label: "It must pass", type: "boolean" }),
    ],
  },
  "never-run": {
    title: "Never run this",
    brokenWhen: "one of the commands runs",
    fields: [list("commands", "Commands", "npm install"), optional(list("instead", "Instead", "pnpm install"))],
  },
  "never-read": {
    title: "Never read this",
    brokenWhen: "such a file is read",
    fields: [list("files", "Files", ".env")],
  },
  "never-edit": {
    title: "Never edit this",
    brokenWhen: "such a file is edited",
    fields: [list("files", "Files", "src/generated/**")],
  },
  "run-with": {
    title: "Always run this with that",
    brokenWhen: "one of the commands runs without the flag, prefix or pattern",
    fields: [
      list("commands", "Commands", "cargo build"),
      optional(text("flag", "Flag", "--locked")),
      optional(text("prefix", "Prefix", "nice")),
      optional(text("match", "Pattern", "--jobs \\d+")),
    ],
  },
  "added-lines": {
    title: "Added lines must, or must not, match",
    brokenWhen: "an added line matches what it never may, or does not match what it must (give one of the two)",
    fields: [
      optional(list("files", "Files", "*.tsx")),
      optional(text("never", "Never matches", "import .*\\.css")),
      optional(text("must", "Must match", "\\.js")),
      optional(text("where", "Only lines with", "^import ")),
    ],
  },
  "change-together": {
    title: "When this changes, so does that",
    brokenWhen: "the moment comes, and one of the files has changed, but none of the others",
    fields: [
      list("files", "Files", "src/**"),
      list("with", "Change with", "CHANGELOG.md"),
      optional(text("before", "Before", "commit")),
    ],
  },
  "read-first": {
    title: "Read this before editing that",
    brokenWhen: "a session edits one of the files before it has read all that it should",
    fields: [list("read", "Read", "docs/api.md"), list("files", "Before editing", "src/api/**")],
  },
  "never-match": {
    title: "A command or output never matches",
    brokenWhen: "a line of a `command`, or of its `output`, matches",
    fields: [text("on", "Look at", "command"), text("pattern", "Pattern", "--no-verify")],
  },
};

export const CHECK_SYNTAX =
  "`before` is `commit`, `push`, `end` (of a turn) or a command. A command is its first words, with `*` for any words. Files are globs from the repository's root, and `!` takes some out. Patterns are regular expressions.";

function fieldGuide({ name, type, example, isOptional }: CheckField): string {
  const value = type === "boolean" ? true : type === "list" ? [example] : example;
  return `"${name}"${isOptional ? "?" : ""}: ${JSON.stringify(value)}`;
}

export const CHECK_GUIDE = [
  "A check is a JSON object of one of these kinds. A field with ? may be left out.",
  ...Object.entries(CHECK_FORMS).map(
    ([kind, { brokenWhen, fields }]) =>
      `- {"kind": "${kind}", ${fields.map(fieldGuide).join(", ")}} is broken when ${brokenWhen}.`,
  ),
  CHECK_SYNTAX,
].join("\n");
