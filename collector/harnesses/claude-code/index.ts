import { join } from "node:path";
import { CLAUDE_CODE } from "../../../core/harnesses/claude-code/common/names";
import { GC_COMMAND } from "../../../core/harnesses/claude-code/health/files/gc-command";
import { isSideFile } from "../../../core/harnesses/claude-code/transcript/side-files";
import type { Client } from "../../clients/client";
import { EVALS } from "./eval-copy";
import { findHarnessFiles, harnessFiles } from "./harness-files";
import { launchClaudeCode, launchThroughSdk } from "./launch";
import { hasBackgroundJob, isDaemonRunning } from "./launch/background";
import { mcpCaller } from "./mcp-caller";
import { INSTRUCTION_FILE } from "./nested-instructions";
import { configFolder, launchLayers } from "./settings";
import { planChannels } from "./settings/plan";
import { SETTINGS } from "./settings/set-up";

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
  launch: launchClaudeCode,
  sdk: launchThroughSdk,
  daemon: { isRunning: isDaemonRunning, hasJob: hasBackgroundJob },
  obstacles: (project) => planChannels(process.env, launchLayers(configFolder(), project)).obstacles,
  settings: SETTINGS,
  folders: {
    config: configFolder,
    project: ".claude",
    instructions: { any: INSTRUCTION_FILE, preferred: /CLAUDE\.md$/ },
    find: findHarnessFiles,
    gcCommand: GC_COMMAND,
  },
  evals: EVALS,
  mcpCaller,
  demo: async (stage, folder) => (await import("./demo/story")).playStory(stage, folder),
};
