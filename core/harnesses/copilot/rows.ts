// One row of a session's log. Only the first names the session, so rows are kept under a name made from their path.

import { type Reading, readings } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { MAIN_THREAD } from "../../model/session";
import { tie } from "../../protocols/wire/ties";
import { digest } from "../../util/digest";
import { type JsonObject, object, text, time } from "../../util/json";
import { readEvent } from "./events";

export const COPILOT = "copilot";

export function isEvent({ type, id, timestamp }: JsonObject): boolean {
  return /^[a-z_]+\.[a-z_.]+$/.test(text(type) ?? "") && text(id) !== undefined && time(timestamp) !== undefined;
}

/** An event's first fact holds its hints for the replay. */
export function readRow(harness: Harness, row: JsonObject, path: string, line: number): Reading[] | undefined {
  const [event, agent, data] = [text(row.type), text(row.agentId), object(row.data)];
  if (!event) return undefined;
  const found = readEvent(harness, event, data);
  if (!found) return [];
  const session = `copilot-log-${digest(path)}`;
  const entry = text(row.id) ?? digest(JSON.stringify(row));
  const thread = text(event.startsWith("subagent.") ? data.toolCallId : data.parentToolCallId) ?? agent ?? MAIN_THREAD;
  const id = event === "session.start" && !agent ? text(data.sessionId) : undefined;
  const at = time(row.timestamp);
  const origin = { harness: COPILOT, session, channel: "transcript", at, thread, entry, part: line } as const;
  return [
    ...readings(origin, entry, [
      { type: "session", signals: { ...found.hints, event, agent } },
      ...(found.claims ?? []),
    ]),
    ...(id ? readings({ ...origin, entry: undefined }, session, [tie(session, id, "named")]) : []),
  ];
}
