// Claude Code's permission check, done again from its settings. docs/permission-rules.md says how it goes.

import { extended } from "../../../util/collections";
import { relativeTo } from "../../../util/format";
import { isObject, type JsonObject, object, text } from "../../../util/json";
import { remembered } from "../../../util/memo";
import { checkRead, checkWrite, pathMatches, rulePath } from "./files";
import {
  ALLOWED_BY_MODE,
  byRule,
  type Evaluation,
  type Finding,
  isRestricted,
  type Match,
  type Place,
  restriction,
  type Situation,
  strictest,
  unknown,
} from "./finding";
import { BEHAVIORS, currentName, type Permissions, type Problem } from "./rules";
import { checkShell, commandMatches } from "./shell";
import { checkTool, toolMatches } from "./tools";

export { COMMAND_LINE, INLINE_SETTINGS } from "../common/names";
export { type Evaluation, isRestricted, type Place } from "./finding";
export {
  denying,
  type Layer,
  layerOf,
  type PermissionRule,
  type Permissions,
  type Problem,
  readPermissions,
} from "./rules";

const READERS = ["Read", "Grep", "Glob", "LS", "NotebookRead"];
const WRITERS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
const NO_INPUT = "The call's input is not on record.";

/** Monitor's command is checked by the rules for Bash. */
export function runsShell(tool: string, input: JsonObject): boolean {
  return tool === "Bash" || (tool === "Monitor" && typeof input.command === "string");
}

function checkSubject(tool: string, input: JsonObject, situation: Situation): Finding {
  if (runsShell(tool, input))
    return typeof input.command === "string" ? checkShell(input.command, situation) : unknown(NO_INPUT);
  if (!READERS.includes(tool) && !WRITERS.includes(tool)) return checkTool(tool, input, situation);
  const given = text(input.file_path) ?? text(input.notebook_path) ?? text(input.path);
  if (!given && tool !== "Grep" && tool !== "Glob") return unknown(NO_INPUT);
  const path = rulePath(given ?? ".", situation);
  if (READERS.includes(tool)) return checkRead(path, situation);
  const unreadable = tool === "NotebookEdit" ? undefined : byRule(pathMatches("Read", path, situation), "deny");
  const write = checkWrite(path, situation);
  return write.verdict === "deny" ? write : (unreadable ?? write);
}

function check(tool: string, input: unknown, situation: Situation): Finding {
  const wide = toolMatches(tool, isObject(input) ? input : {}, situation.rules);
  const subject = isObject(input) ? checkSubject(tool, input, situation) : unknown(NO_INPUT);
  // A rule that allows all of Bash does not reach Monitor, but one that restricts it does.
  const asBash = tool !== "Bash" && runsShell(tool, object(input)) ? toolMatches("Bash", {}, situation.rules) : [];
  const restricted = restriction([...wide, ...asBash]);
  if (restricted) return restricted.verdict === "deny" ? restricted : strictest([subject, restricted]);
  if (isRestricted(subject)) return subject;
  if (subject.verdict === "unknown") return subject;
  if (situation.mode === "bypassPermissions") return ALLOWED_BY_MODE;
  if (subject.by === "guard" || (subject.by === "mode" && subject.verdict === "ask")) return subject;
  return byRule(wide, "allow") ?? subject;
}

/** The rules that would have decided but for the stronger ones. */
function overriddenBy({ verdict, by }: Finding, tool: string, input: unknown, situation: Situation): Match[] {
  if (by !== "rule" || verdict === "unknown") return [];
  const weaker = situation.rules.filter(({ behavior }) => BEHAVIORS.indexOf(behavior) > BEHAVIORS.indexOf(verdict));
  const fields = object(input);
  if (runsShell(tool, fields))
    return [...toolMatches(tool, fields, weaker), ...commandMatches(text(fields.command) ?? "", weaker)];
  return weaker
    .filter((rule) => rule.tool !== "Bash")
    .flatMap((rule) => check(tool, input, { ...situation, mode: undefined, rules: [rule] }).rules);
}

/** A problem counts where what it hides could have changed the result. */
function isRelevant({ rule, behavior }: Problem, tool: string, { verdict, by }: Finding): boolean {
  if (verdict === "deny" && by === "rule") return false;
  if (rule === undefined) return true;
  const kind = READERS.includes(tool) ? "Read" : WRITERS.includes(tool) ? "Edit" : tool === "Monitor" ? "Bash" : tool;
  const isNamed = [tool, kind].some((name) => rule.trim().startsWith(name));
  return isNamed && (behavior !== "allow" || (verdict === "ask" && by === "default"));
}

/** Of the copies of a pattern in several layers, the client keeps the last. */
function lastCopies(rules: Match[]): Match[] {
  const keyOf = ({ behavior, tool, pattern, root }: Match, index: number): string =>
    pattern === undefined ? String(index) : [behavior, tool, pattern, /^\/(?!\/)/.test(pattern) && root].join(" ");
  return [...new Map(rules.map((rule, index) => [keyOf(rule, index), rule])).values()];
}

const distinct = new WeakMap<Match[], Match[]>();

export function evaluate(named: string, input: unknown, permissions: Permissions, place: Place): Evaluation {
  const tool = currentName(named);
  const rules = remembered(distinct, permissions.rules, () => lastCopies(permissions.rules));
  const situation = extended(extended(permissions, place), { rules, cwd: place.cwd ?? place.project });
  const found = check(tool, input, situation);
  const problem = permissions.problems.find((one) => isRelevant(one, tool, found));
  if (problem) return { ...unknown(`${relativeTo(place.project, problem.path)}: ${problem.message}`), overridden: [] };
  if (place.mode === "dontAsk" && found.verdict === "ask")
    return { verdict: "deny", by: "mode", rules: [], overridden: [] };
  return extended(found, { overridden: overriddenBy(found, tool, input, situation) });
}
