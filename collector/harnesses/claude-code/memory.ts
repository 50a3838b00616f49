// Where the client keeps what it remembers of a project.

import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { memoryFolder } from "../../../core/harnesses/claude-code/lessons/places";
import { text } from "../../../core/util/json";
import { withHome } from "../../../core/util/recorded-paths";
import { checkoutsOf, realPath } from "../../../db/exclusions/repository";
import { reinsHome } from "../../system/home";
import { configFolder, effectiveEnvironment, isOn, launchLayers, type SettingsLayer } from "./settings";

/** All subfolders and worktrees of a repository share the main checkout's, unless a setting names another. */
export function memoryFolderOf(project: string, config: string, layers: SettingsLayer[]): string {
  const chosen = layers.flatMap(({ values }) => text(values.autoMemoryDirectory) ?? []).at(-1);
  const named = chosen && withHome(chosen, homedir());
  if (named && isAbsolute(named)) return join(named);
  return join(config, memoryFolder(checkoutsOf(reinsHome(), project)[0]?.repository ?? realPath(project)));
}

/** Undefined where auto-memory is off. */
export function memoryInUse(project: string): string | undefined {
  const layers = launchLayers(project);
  const env = effectiveEnvironment(process.env, layers);
  const switched = env.CLAUDE_CODE_DISABLE_AUTO_MEMORY?.trim() ?? "";
  const setting = layers.map(({ values }) => values.autoMemoryEnabled).findLast((value) => typeof value === "boolean");
  const isForcedOn = /^(0|false|no|off)$/i.test(switched);
  const isOff = !isForcedOn && (isOn(switched) || isOn(env.CLAUDE_CODE_SIMPLE) || setting === false);
  return isOff ? undefined : memoryFolderOf(project, configFolder(), layers);
}
