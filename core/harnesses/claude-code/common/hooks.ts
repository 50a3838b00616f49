// Every hook on record: those of settings and plugins, and those in the front matter of skills, commands and agents.

import type { HarnessFile } from "../../../model/evidence";
import {
  type HookDefinition,
  type HookVariables,
  hookDefinitions,
  hooksDeclared,
  sourceAmong,
} from "../../../model/hook-definitions";
import type { Moment } from "../../../model/snapshots";
import type { Source } from "../../../model/sources";
import { remembered } from "../../../util/memo";
import { declarationsOf } from "./declarations";

export const HOOK_VARIABLES: HookVariables = { config: "CLAUDE_CONFIG_DIR", plugin: "CLAUDE_PLUGIN_ROOT" };

const byFiles = new WeakMap<HarnessFile[], HookDefinition[]>();

export function allHooks(files: HarnessFile[]): HookDefinition[] {
  return remembered(byFiles, files, () => {
    const scripts = files.filter(({ role }) => role === "hook_script");
    // The client ignores the hooks of a plugin's agent.
    const owners = files.filter(({ role, plugin }) => role !== "settings" && !(role === "agent" && plugin));
    return [
      ...hookDefinitions(files, HOOK_VARIABLES),
      ...declarationsOf(owners).flatMap(({ file, values, lineOf }) =>
        hooksDeclared(file, values, lineOf, scripts, HOOK_VARIABLES),
      ),
    ];
  });
}

/** It runs only in its agent, or once its skill has been invoked. */
export function isInFrontMatter({ settings: { role } }: HookDefinition): boolean {
  return role !== "settings" && role !== "plugin";
}

export function locateHook(command: string, { files }: Moment): Source | undefined {
  return sourceAmong(allHooks(files), command);
}
