// The files in the folder that stands beside a transcript and is named after its session.

import { digest } from "../digest";
import { type Reading, readings } from "../facts";
import { object, parseJson, text } from "../json";
import { CLAUDE_CODE } from "./names";

const SIDE_FILE =
  /([^\\/]+)[\\/](?:subagents[\\/](?:.+[\\/])?agent-([^\\/]+)\.meta\.json|tool-results[\\/]([^\\/]+\.(?:txt|json)))$/;

export function isSideFile(path: string): boolean {
  return SIDE_FILE.test(path);
}

export function readSideFile(path: string, content: string): Reading[] {
  const [, session, agent, name] = path.match(SIDE_FILE) ?? [];
  if (!session) return [];
  const origin = { harness: CLAUDE_CODE, session, channel: "transcript", thread: agent } as const;
  if (name) return readings(origin, `file:${name}:${digest(content)}`, [{ type: "file", name, content }]);
  const meta = object(parseJson(content));
  return readings(origin, `agent:${agent}:${digest(content)}`, [
    {
      type: "thread",
      agent: text(meta.agentType),
      description: text(meta.description),
      parentCall: text(meta.toolUseId),
    },
  ]);
}
