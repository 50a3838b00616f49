// The files in the folder that stands beside a transcript and is named after its session.

import { type Reading, readings } from "../../../model/facts";
import { digest } from "../../../util/digest";
import { object, parseJson, text } from "../../../util/json";
import { CLAUDE_CODE, runIn } from "../common/names";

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
      agent: (meta.teamName ? text(meta.name) : undefined) ?? text(meta.agentType),
      description: text(meta.description),
      role: meta.taskKind === "in_process_teammate" ? "teammate" : meta.isFork ? "fork" : undefined,
      phase: text(meta.workflowPhase),
      run: runIn(path),
      parentCall: text(meta.toolUseId),
    },
  ]);
}
