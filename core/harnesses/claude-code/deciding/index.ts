// Who let a call run or stopped it: what the client reported, then which rule or hook that must have been.

import type { Signals } from "../../../model/claims";
import { type Decision, UNKNOWN_DECISION } from "../../../model/decisions";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import type { TurnOrigin } from "../../../model/session";
import type { Moment } from "../../../model/snapshots";
import { extended } from "../../../util/collections";
import { isObject, type JsonObject } from "../../../util/json";
import { isHosted } from "../common/prompts";
import { withHook } from "./by-hooks";
import { withMods } from "./by-mods";
import { withRules } from "./by-rules";
import { withSettings } from "./by-settings";
import { withAgent } from "./front-matter";
import { reportedVerdict } from "./reported";

const SUBJECT_FIELDS = ["command", "file_path", "notebook_path", "path", "pattern", "url", "skill", "subagent_type"];
/** A rule may name any parameter, but not usefully one that holds a file's text or a prompt. */
const MAX_PARAMETER_CHARS = 40;
/** Any parameter of an MCP tool may be its subject, such as a query. */
const MAX_MCP_PARAMETER_CHARS = 1000;

export function checkedInput(input: unknown, tool: string): JsonObject | undefined {
  if (!isObject(input)) return undefined;
  const longest = tool.startsWith("mcp__") ? MAX_MCP_PARAMETER_CHARS : MAX_PARAMETER_CHARS;
  const isShort = (value: unknown): boolean => typeof value !== "object" && String(value).length <= longest;
  return Object.fromEntries(
    Object.entries(input).filter(([name, value]) => SUBJECT_FIELDS.includes(name) || isShort(value)),
  );
}

export function decideCall(call: CallRecord, moment: Moment): Verdict {
  const { mode, sandboxed, sandboxBlocked } = call.signals;
  const reported = reportedVerdict(call);
  const ruled = withAgent(withRules(withSettings(reported, moment), call, moment), call, moment);
  const { outcome, decision, ...mods } = withMods(withHook(ruled, call, moment), call, moment);
  const sandbox =
    typeof sandboxBlocked === "string" ? `It blocked ${sandboxBlocked}.` : sandboxed ? "It ran inside." : undefined;
  return {
    outcome,
    ...mods,
    decision: extended(decision, { mode: typeof mode === "string" ? mode : undefined, sandbox }),
  };
}

export function decideStart(origin: TurnOrigin, { entrypoint, headless, originReported }: Signals): Decision {
  const certainty = originReported ? "reported" : "inferred";
  const isHost = origin === "host" || (origin !== "human" && (entrypoint ? isHosted(entrypoint) : headless === true));
  if (origin === "task") return { by: "rule", mechanism: "background_task", certainty };
  if (origin === "agent") return { by: "model", mechanism: "message", certainty };
  if (origin === "timer" || origin === "plugin") return { by: "rule", mechanism: origin, certainty };
  if (origin === "command") return { by: isHost ? "host" : "human", mechanism: "slash_command", certainty };
  if (origin === "unknown" && !entrypoint && !isHost) return UNKNOWN_DECISION;
  return { by: isHost ? "host" : "human", mechanism: "prompt", certainty };
}
