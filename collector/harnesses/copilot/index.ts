import type { Dirent } from "node:fs";
import { join } from "node:path";
import { COPILOT } from "../../../core/harnesses/copilot/rows";
import type { Client } from "../../clients/client";
import { copilotFiles, copilotHome } from "./harness-files";

/** A session's folder also holds the agent's own files, which may be JSON lines of any kind. */
function onlyTheLog(entries: Dirent[]): Dirent[] {
  const log = entries.filter(({ name }) => name === "events.jsonl");
  return log.length > 0 && entries.some(({ name }) => name === "workspace.yaml") ? log : entries;
}

export const copilot: Client = {
  name: COPILOT,
  harnessFiles: copilotFiles,
  logs: {
    variable: "COPILOT_HOME",
    // ID/events.jsonl, or ID.jsonl in older versions
    folders: (env) => [{ root: join(copilotHome(env), "session-state"), depth: 0 }],
    current: onlyTheLog,
  },
};
