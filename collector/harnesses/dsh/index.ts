import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { DSH } from "../../../core/harnesses/dsh/names";
import type { Client } from "../../clients/client";
import { withoutOlderGenerations } from "./log-files";

export const dsh: Client = {
  name: DSH,
  logs: {
    variable: "DSH_HOME",
    // PROJECT/ID/session.jsonl.zstd
    folders: (env) => [{ root: resolve(env.DSH_HOME || join(homedir(), ".dsh"), "sessions"), depth: 1 }],
    current: withoutOlderGenerations,
  },
  plainHeaders: /^x-deepseek-harness-(session-id|compact)$/i,
};
