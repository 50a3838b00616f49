import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type EvalCase, type ProjectFiles, readCase } from "../../../core/analysis/evals/case";
import { compareText } from "../../../core/util/collections";
import { firstClientWith } from "../../harnesses";
import { entriesOf, readText } from "../../system/home";

export const CLIENT = firstClientWith("evals");
export const CASE_FOLDERS = ["evals/cases", CLIENT.caseFolder];
const MAX_TEXT_BYTES = 32 * 2 ** 20;

/** Undefined for what is missing, huge, binary or no plain file. */
export function readTextFile(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  const text = stats?.isFile() && stats.size <= MAX_TEXT_BYTES ? readText(path) : undefined;
  return text?.includes("\0") ? undefined : text;
}

export function findCases(project: string): { cases: EvalCase[]; problems: string[] } {
  const files: ProjectFiles = {
    read: (path) => readTextFile(resolve(project, path)),
    ruleFolders: CLIENT.ruleFolders,
    has: (path) => existsSync(resolve(project, path)),
  };
  const paths = CASE_FOLDERS.flatMap((folder) =>
    entriesOf(join(project, folder))
      .filter(({ name }) => /^[^.].*\.json$/i.test(name))
      .map(({ name }) => `${folder}/${name}`)
      .sort(compareText),
  );
  const [cases, problems, pathsById]: [EvalCase[], string[], Map<string, string>] = [[], [], new Map()];
  for (const path of paths) {
    const found = readCase(path, files);
    if ("problem" in found) problems.push(found.problem);
    else if (pathsById.has(found.id)) problems.push(`${path}: ${pathsById.get(found.id)} has the id ${found.id} too.`);
    else {
      pathsById.set(found.id, path);
      cases.push(found);
    }
  }
  return { cases, problems };
}
