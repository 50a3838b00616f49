// Whether the user trusts a workspace. The client's state also holds credentials, so only the flag leaves this file.

import { homedir } from "node:os";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { isObject, object, parseJson } from "../../../../core/util/json";
import { withSlashes } from "../../../../core/util/recorded-paths";
import { checkoutsOf, realPath } from "../../../../db/exclusions/repository";
import { readText, reinsHome, statsOf } from "../../../system/home";

/** The state can have megabytes, and a live session asks after every round. */
const known = new LRUCache<string, boolean>({ max: 100 });

/**
 * Undefined where the state cannot be read. The client goes by the main checkout of a repository, or else by the folder
 * itself: trust in a folder above does not count for permission rules.
 */
export function isTrusted(project: string, config: string): boolean | undefined {
  const isUsual = !process.env.CLAUDE_CONFIG_DIR && config === join(homedir(), ".claude");
  const path = join(isUsual ? homedir() : config, ".claude.json");
  const stats = statsOf(path);
  const key = JSON.stringify([path, stats?.mtimeMs, stats?.size, project]);
  if (known.has(key)) return known.get(key);
  const state = parseJson(readText(path));
  if (!isObject(state)) return undefined;
  const folder = checkoutsOf(reinsHome(), project)[0]?.repository ?? realPath(project);
  const answer = [folder, withSlashes(folder)].some(
    (name) => object(object(state.projects)[name.normalize()]).hasTrustDialogAccepted === true,
  );
  known.set(key, answer);
  return answer;
}
