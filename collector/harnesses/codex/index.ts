import { join } from "node:path";
import { CODEX } from "../../../core/harnesses/codex/common/names";
import type { Client } from "../../clients/client";
import { codexHome } from "./config";
import { codexFiles } from "./harness-files";
import { launchCodex } from "./launch";

const sessionOf = (name: string): string => name.replace(/^rollout-(?:[\d-]{10}T[\d-]{8}-)?/, "");

export const codex: Client = {
  name: CODEX,
  logs: {
    variable: "CODEX_HOME",
    // YEAR/MONTH/DAY/rollout-TIME-ID.jsonl
    folders: (env) =>
      ["sessions", "archived_sessions"].map((name) => ({ root: join(codexHome(env), name), depth: 3, sessionOf })),
  },
  plainHeaders: /^(originator|thread-id|x-codex-parent-thread-id|x-openai-subagent)$/i,
  sendsHooks: true,
  harnessFiles: codexFiles,
  launch: launchCodex,
};
