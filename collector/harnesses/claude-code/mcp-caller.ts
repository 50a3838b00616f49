// What Claude Code tells an MCP server about who is calling.

import { type JsonObject, text } from "../../../core/util/json";
import type { Environment } from "../../system/home";

export interface McpCaller {
  folder?: string;
  /** That in which the server was started. The user may since have cleared it. */
  session?: string;
  call?: string;
}

/** `meta` is the `_meta` of a tool call. */
export function mcpCaller(env: Environment, meta: JsonObject = {}): McpCaller {
  return {
    folder: env.CLAUDE_PROJECT_DIR || undefined,
    session: env.CLAUDE_CODE_SESSION_ID || undefined,
    call: text(meta["claudecode/toolUseId"]),
  };
}
