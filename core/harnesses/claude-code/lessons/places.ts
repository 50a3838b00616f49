// Where Claude Code projects keep what they have learned.

import type { LessonHome } from "../../../model/interfaces/lesson-home";
import { folderOf } from "../../../util/recorded-paths";
import { DENIALS } from "./deny-rules";

const NEW_LINT_RULES = ".claude/skills/project-lint/rules.json";
const NEW_PITFALLS = ".claude/pitfalls.md";

export const MEMORY_INDEX_LINES = 200;

/** From the client's own folder. */
export function memoryFolder(project: string): string {
  return `projects/${project.replace(/[^a-zA-Z0-9]/g, "-")}/memory`;
}

export const LESSON_HOME: LessonHome = {
  newLintRules: NEW_LINT_RULES,
  newPitfalls: NEW_PITFALLS,
  folders: [".", folderOf(NEW_PITFALLS), folderOf(NEW_LINT_RULES), "docs"],
  denials: DENIALS,
  memory: {
    folder: (project, env, home) => `${env.CLAUDE_CONFIG_DIR || `${home}/.claude`}/${memoryFolder(project)}`,
    file: "MEMORY.md",
    maxLines: MEMORY_INDEX_LINES,
  },
};
