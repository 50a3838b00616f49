// The projects that config.json keeps from being recorded.

import { parseConfig } from "../../core/analysis/config";
import { attempt } from "../../core/util/attempt";
import { errorMessage } from "../../core/util/text";
import { configPath, configReader } from "../store/config-file";
import { coveringFolder, withHome } from "./project-folders";

const readConfig = configReader((source) => parseConfig(source, []));

/** Throws a `ConfigError` where the list cannot be read: nothing is stored then, as anything might be excluded. */
export function excludedFolders(home: string): string[] {
  return readConfig(home).exclude.map(withHome);
}

export function areExclusionsKnown(home: string): boolean {
  return attempt(() => readConfig(home)) !== undefined;
}

/** Why nothing of a project is recorded, if that is so. */
export function whyExcluded(home: string, project: string): string | undefined {
  try {
    const folder = coveringFolder(home, excludedFolders(home), project);
    return folder && `${folder} is excluded in ${configPath(home)}, with its worktrees.`;
  } catch (error) {
    return errorMessage(error);
  }
}
