// Rules for a whole tool, for a parameter, and for the tools whose subject is a name or a host.

import { type JsonObject, text } from "../../../util/json";
import { byRule, type Finding, HARMLESS, UNMATCHED, unknown } from "./finding";
import { fitsHost, fitsWildcard, type PermissionRule, type Permissions } from "./rules";

const NEED_NO_PERMISSION =
  /^(Agent|TodoWrite|TodoRead|Task(Create|Get|List|Update|Output|Stop)|ToolSearch|EnterPlanMode|BashOutput|LSP|(List|Read)McpResources?Tool)$/;
/** These have a syntax of their own, so `Tool(name:value)` does not apply to them. */
const SUBJECT_FIELDS = ["command", "file_path", "notebook_path", "path", "url"];

export function namesTool({ tool: named, behavior }: PermissionRule, tool: string): boolean {
  if (named === tool || (/^mcp__(?!.*__)/.test(named) && tool.startsWith(`${named}__`))) return true;
  return (behavior !== "allow" || /^mcp__[^*]+__/.test(named)) && fitsWildcard(named, tool);
}

export const PARAMETER = /^\s*(\w+)\s*:(.*)$/s;

function namesParameter({ tool, pattern = "", behavior }: PermissionRule, input: JsonObject): boolean {
  const [, name = "", wanted = ""] = pattern.match(PARAMETER) ?? [];
  const isSubject = SUBJECT_FIELDS.includes(name) && !tool.startsWith("mcp__");
  if (behavior === "allow" || isSubject || !Object.hasOwn(input, name)) return false;
  return typeof input[name] !== "object" && fitsWildcard(wanted.trim(), String(input[name]));
}

/** The rules that match whatever the call's subject is. */
export function toolMatches(tool: string, input: JsonObject, rules: PermissionRule[]): PermissionRule[] {
  return rules.filter((rule) =>
    rule.pattern === undefined ? namesTool(rule, tool) : rule.tool === tool && namesParameter(rule, input),
  );
}

function namesSubject(tool: string, input: JsonObject, pattern: string): boolean {
  if (tool === "Agent") return pattern === (text(input.subagent_type) ?? "general-purpose");
  if (tool === "Skill") {
    const [skill, wanted] = [String(input.skill).trim().replace(/^\//, ""), pattern.replace(/^\//, "")];
    return /[ :]\*$/.test(wanted) ? skill.startsWith(wanted.slice(0, -2)) : skill === wanted;
  }
  const url = tool === "WebFetch" && pattern.startsWith("domain:") ? URL.parse(String(input.url)) : null;
  return url !== null && fitsHost(pattern.slice("domain:".length), url.hostname);
}

export function checkTool(tool: string, input: JsonObject, { rules, skills }: Permissions): Finding {
  const matches = rules.filter((rule) => rule.tool === tool && rule.pattern && namesSubject(tool, input, rule.pattern));
  // The client looks at ask rules only for a host, and at no allow rule for a subagent.
  const asking = tool === "WebFetch" ? byRule(matches, "ask") : undefined;
  const ruled = byRule(matches, "deny") ?? asking ?? (tool === "Agent" ? undefined : byRule(matches, "allow"));
  if (ruled) return ruled;
  if (NEED_NO_PERMISSION.test(tool) || (tool === "Skill" && skills.get(String(input.skill)) === false)) return HARMLESS;
  if (tool === "PowerShell") return unknown("PowerShell commands are not evaluated.");
  return UNMATCHED;
}
