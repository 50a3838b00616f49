import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Limits } from "../core/alerts";
import { limitsIn } from "../core/alerts/config";
import { decodeText, errorMessage } from "../core/text";
import { homeOf, type Store } from "./connection";
import { excludedFolders } from "./exclusions";

/** A config that cannot be read gives the standard thresholds and its problem. */
export function loadConfig(store: Store): { limits: Limits; problem?: string } {
  const path = join(homeOf(store), "config.json");
  try {
    excludedFolders(homeOf(store));
  } catch (error) {
    return { limits: {}, problem: errorMessage(error) };
  }
  try {
    return { limits: existsSync(path) ? limitsIn(decodeText(readFileSync(path))) : {} };
  } catch (error) {
    return { limits: {}, problem: `${path} is not used for thresholds: ${errorMessage(error)}` };
  }
}
