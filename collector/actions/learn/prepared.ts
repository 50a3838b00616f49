import { existsSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { changesOf, type FileChange, type Lesson } from "../../../core/analysis/lessons/learn/lesson";
import { isWithin } from "../../../core/util/recorded-paths";
import { confined } from "../../system/user-files";
import { refuseDeadRules } from "./dead-rules";

export interface Prepared {
  lesson: Lesson;
  project: string;
  /** Nothing is written outside it and the project. */
  folder: string;
}

/** The changes at the places where they would land. Throws why they may not be written. */
export function landed({ lesson, project, folder }: Prepared): FileChange[] {
  if (!isAbsolute(project) || !existsSync(project))
    throw new Error(`The project's folder, ${project}, is not on this machine.`);
  if (dirname(resolve(project)) === resolve(project))
    throw new Error(`The session ran in ${project}, which is no project.`);
  if (lesson.form === "permission") refuseDeadRules(folder, lesson);
  const outer = (path: string): string => (isWithin(folder, path) ? folder : project);
  return changesOf(lesson).map((change) => ({ ...change, path: confined(outer(change.path), change.path) }));
}
