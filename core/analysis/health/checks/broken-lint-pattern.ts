import type { Check } from "../../../model/interfaces/check";
import { preview } from "../../../util/text";
import { projectLessons } from "../../lessons/project-lessons";

/** The project's own linter may well run what Reins cannot. */
const OWN_LIMIT = /\bReins\b|too deeply/;

export const brokenLintPattern: Check = {
  name: "broken-lint-pattern",
  title: "Broken lint pattern",
  description:
    "A lint rule in `rules.json`, or a trigger in `pitfalls.md`, is silently off: its pattern does not compile, a field has the wrong type, or the file is not valid JSON. A rule that is sound but that Reins cannot apply is info.",
  reads: "files",
  run: ({ files }) =>
    projectLessons(files).problems.map(({ source: { path }, line, message }) => {
      const isOwnLimit = OWN_LIMIT.test(message);
      return {
        severity: isOwnLimit ? "info" : message.includes(" is ignored") ? "warning" : "error",
        path,
        line,
        about: message,
        isUnread: message.startsWith("It ") || undefined,
        message,
        evidence: preview(files.find((file) => file.path === path)?.text.split("\n")[line - 1] ?? ""),
        fix: isOwnLimit
          ? "Write it more simply if Reins should watch sessions for it too."
          : "Correct it. Patterns are Python regular expressions, and in JSON each backslash is doubled.",
      };
    }),
};
