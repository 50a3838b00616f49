import { join } from "node:path";
import { CLAUDE_CODE } from "../../../core/harnesses/claude-code/common/names";
import { CHECKS_COMMAND } from "../../../core/harnesses/claude-code/health/files/checks-command";
import { GC_COMMAND } from "../../../core/harnesses/claude-code/health/files/gc-command";
import { isSideFile } from "../../../core/harnesses/claude-code/transcript/side-files";
import { type JsonObject, text } from "../../../core/util/json";
import type { Client, McpCaller } from "../../clients/client";
import { THIS_DISK } from "../../system/disk";
import type { Environment } from "../../system/home";
import { EVALS } from "./eval-copy";
import { findHarnessFiles, harnessFiles, INSTRUCTION_FILE } from "./harness-files";
import { launchClaudeCode, launchThroughSdk } from "./launch";
import { hasBackgroundJob, isDaemonRunning } from "./launch/background";
import { memoryInUse } from "./memory";
import { configFolder, launchLayers } from "./settings";
import { planChannels } from "./settings/plan";
import { SETTINGS } from "./settings/set-up";

function mcpCaller(env: Environment, meta: JsonObject = {}): McpCaller {
  return {
    folder: env.CLAUDE_PROJECT_DIR || undefined,
    session: env.CLAUDE_CODE_SESSION_ID || undefined,
    call: text(meta["claudecode/toolUseId"]),
  };
}

export const claudeCode: Client = {
  name: CLAUDE_CODE,
  logs: {
    variable: "CLAUDE_CONFIG_DIR",
    // PROJECT/ID.jsonl, and PROJECT/ID/ beside it
    folders: (env) => [{ root: join(configFolder(env), "projects"), depth: 1 }],
    isSideFile,
  },
  plainHeaders: /^(x-app|x-claude-.+)$/i,
  sendsHooks: true,
  harnessFiles,
  memory: memoryInUse,
  launch: launchClaudeCode,
  sdk: launchThroughSdk,
  daemon: { isRunning: isDaemonRunning, hasJob: hasBackgroundJob },
  obstacles: (project) => planChannels(process.env, launchLayers(project)).obstacles,
  settings: SETTINGS,
  folders: {
    config: configFolder,
    project: ".claude",
    instructions: { any: INSTRUCTION_FILE, preferred: /CLAUDE\.md$/ },
    find: (project, known) => findHarnessFiles(THIS_DISK, project, known),
    commands: { gc: GC_COMMAND, checks: CHECKS_COMMAND },
  },
  evals: EVALS,
  mcpCaller,
  demo: async (stage, folder) => (await import("./demo/story")).playStory(stage, folder),
};
