// After each batch of calls, the client takes a text for its next request from a hook.

import type { GuardPoint } from "../../../model/interfaces/harness";
import { type JsonObject, objects, text } from "../../../util/json";

const EVENT = "PostToolBatch";

export function guardPoint(payload: JsonObject): GuardPoint | undefined {
  const session = text(payload.session_id);
  if (!session || payload.hook_event_name !== EVENT) return undefined;
  return {
    session,
    calls: objects(payload.tool_calls).flatMap((call) => text(call.tool_use_id) ?? []),
    reply: (additionalContext) => ({ hookSpecificOutput: { hookEventName: EVENT, additionalContext } }),
  };
}
