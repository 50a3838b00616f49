import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Limits } from "../core/alerts";
import { limitsIn } from "../core/alerts/config";
import { decodeText, errorMessage } from "../core/text";
import type { Store } from "./connection";

/** A config that cannot be read must not stop recording, so it gives the standard thresholds and its problem. */
export function loadConfig(store: Store): { limits: Limits; problem?: string } {
  const path = join(dirname(store.$client.name), "config.json");
  try {
    return { limits: existsSync(path) ? limitsIn(decodeText(readFileSync(path))) : {} };
  } catch (error) {
    return { limits: {}, problem: `${path} is not used: ${errorMessage(error)}` };
  }
}
