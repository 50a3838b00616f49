// What Claude Code tells an MCP server about who is calling.

import { type JsonObject, text } from "../../../core/util/json";
import type { McpCaller } from "../../clients/client";
import type { Environment } from "../../system/home";

export function mcpCaller(env: Environment, meta: JsonObject = {}): McpCaller {
  return {
    folder: env.CLAUDE_PROJECT_DIR || undefined,
    session: env.CLAUDE_CODE_SESSION_ID || undefined,
    call: text(meta["claudecode/toolUseId"]),
  };
}
