// The place in which one case is run.

import { copyFileSync, lstatSync, mkdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Work } from "../../../core/analysis/evals/file-checks";
import { withSlashes } from "../../../core/util/recorded-paths";
import type { Original } from "../../clients/client";
import { listProject } from "../health/listing";
import { treeOf } from "../health/tree";
import { CASE_FOLDERS, CLIENT, readTextFile } from "./cases";
import { type CopyPlan, makeCopy, planCopy } from "./copy";
import { cloneHistory, hideFromGit, repositoryOf } from "./git";

export interface Blueprint extends Original {
  hasHistory: boolean;
  plan: CopyPlan;
}

function fromRoot({ root, project }: Original, paths: string[]): string[] {
  return paths.map((path) => withSlashes(relative(root, join(project, path))));
}

export function blueprintOf(project: string): Blueprint {
  const repository = repositoryOf(project);
  const original = { project, root: repository?.root ?? project, key: repository?.mainRoot ?? project };
  // An agent that finds the cases knows what it is tested on.
  const plan = planCopy(original.root, fromRoot(original, CASE_FOLDERS));
  return { ...original, hasHistory: repository !== undefined, plan };
}

/** The client also reads instructions in the folders above a project, so those that have any are mirrored. */
function mirrorAncestors(folder: string, scratch: string): string {
  if (dirname(folder) === folder) return scratch;
  const above = mirrorAncestors(dirname(folder), scratch);
  const found = CLIENT.instructions.filter((name) => readTextFile(join(folder, name)) !== undefined);
  if (found.length === 0) return above;
  const mirror = join(above, basename(folder));
  mkdirSync(mirror);
  for (const name of found) copyFileSync(join(folder, name), join(mirror, name));
  return mirror;
}

/** Resolves to the project's place in the copy. */
export async function buildScratch(blueprint: Blueprint, scratch: string, signal: AbortSignal): Promise<string> {
  const root = join(mirrorAncestors(dirname(blueprint.root), scratch), basename(blueprint.root));
  const project = join(root, relative(blueprint.root, blueprint.project));
  mkdirSync(root);
  if (blueprint.hasHistory) cloneHistory(blueprint.root, root);
  await makeCopy(blueprint.plan, root, signal);
  CLIENT.carry(blueprint, { root, project }, join(scratch, ".memory"));
  hideFromGit(root, fromRoot(blueprint, [...CASE_FOLDERS, ...CLIENT.rewritten]));
  return project;
}

/** Notes how the files are now. What it returns says how they have changed since. */
export function watchFiles(project: string): () => Work {
  const stampOf = (path: string): string | undefined => {
    const stats = lstatSync(join(project, path), { throwIfNoEntry: false });
    return stats && `${stats.size} ${stats.mtimeMs}`;
  };
  const before = new Map(listProject(withSlashes(project)).files.map((path) => [path, stampOf(path)]));
  return () => {
    const { files, isIgnored } = treeOf(withSlashes(project));
    // What git ignores, such as a hook's log, is not the agent's work.
    const changed = files.filter(
      (path) => stampOf(path) !== before.get(path) && !isIgnored(`${withSlashes(project)}/${path}`),
    );
    return { files, changed, read: (path) => readTextFile(join(project, path)) };
  };
}
