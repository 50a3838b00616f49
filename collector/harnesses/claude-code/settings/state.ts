// The client's state, .claude.json. It also holds credentials, so nothing may copy it.

import { homedir } from "node:os";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { isObject, object, parseJson } from "../../../../core/util/json";
import { withSlashes } from "../../../../core/util/recorded-paths";
import { checkoutsOf, realPath } from "../../../../db/exclusions/repository";
import { readText, reinsHome, statsOf } from "../../../system/home";

export function statePath(config: string): string {
  const isUsual = !process.env.CLAUDE_CONFIG_DIR && config === join(homedir(), ".claude");
  return join(isUsual ? homedir() : config, ".claude.json");
}

/** The client knows a project by the main checkout of its repository, or else by the folder itself. */
export function projectKeys(project: string): string[] {
  const folder = checkoutsOf(reinsHome(), project)[0]?.repository ?? realPath(project);
  return [folder, withSlashes(folder)].map((name) => name.normalize());
}

/** The state can have megabytes, and a live session asks after every round. */
const known = new LRUCache<string, boolean>({ max: 100 });

/** Undefined where the state cannot be read. Trust in a folder above does not count for permission rules. */
export function isTrusted(project: string, config: string): boolean | undefined {
  const path = statePath(config);
  const stats = statsOf(path);
  const key = JSON.stringify([path, stats?.mtimeMs, stats?.size, project]);
  if (known.has(key)) return known.get(key);
  const state = parseJson(readText(path));
  if (!isObject(state)) return undefined;
  const answer = projectKeys(project).some(
    (name) => object(object(state.projects)[name]).hasTrustDialogAccepted === true,
  );
  known.set(key, answer);
  return answer;
}
