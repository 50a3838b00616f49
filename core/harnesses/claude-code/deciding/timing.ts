// What the time of a call can have been. A transcript logs neither a permission prompt nor a hook that passes in silence.

import type { Timing } from "../../../model/interfaces/harness";
import { number } from "../../../util/json";
import { changesFiles } from "../common/names";

const PROMPT_TOOLS = ["Read", "TodoWrite", "TaskCreate", "TaskUpdate"];
const PROMPT_MS = 1000;
/** The most that the model may ask for. Where it asks for nothing, a setting may have raised the default. */
const COMMAND_MS = 600_000;
/** A hook is seldom as slow as this. */
const PERSON_MS = 30_000;
const NEVER_ASKS = ["bypassPermissions", "dontAsk", "auto"];

export const TIMING: Timing = {
  longestRunMs({ tool, checked, errorHead }) {
    // The timer that ends a command fires late on a machine that slept.
    if (/Command timed out/.test(errorHead)) return undefined;
    if (tool === "Bash" || tool === "PowerShell") return number(checked?.timeout) || COMMAND_MS;
    return changesFiles(tool) || PROMPT_TOOLS.includes(tool) ? PROMPT_MS : undefined;
  },
  waitedForPerson: ({ signals: { mode } }, { by }, heldMs) =>
    by === "unknown" && heldMs >= PERSON_MS && !NEVER_ASKS.includes(String(mode)),
};
