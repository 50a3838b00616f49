// The agent that made a call, and the skills invoked before it, bring hooks, tool lists and a mode of their own.

import type { HarnessFile } from "../../../model/evidence";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import { lineOrigin, type Moment } from "../../../model/snapshots";
import type { Source } from "../../../model/sources";
import { remembered } from "../../../util/memo";
import { clientFrontMatter, lineOfField } from "../common/front-matter";
import { filesNamed } from "../common/instruction-files";
import { toolList } from "../permissions/rules";
import { namesTool } from "../permissions/tools";

const byMoment = new WeakMap<Moment, Map<string, HarnessFile[]>>();

function fileOf(name: string, roles: HarnessFile["role"][], moment: Moment): HarnessFile[] {
  const known = remembered(byMoment, moment, () => new Map<string, HarnessFile[]>());
  return remembered(known, `${roles}\0${name}`, () => filesNamed(moment.files, roles, name).slice(0, 1));
}

/** A skill's hooks stay for the session. */
export function hookOwners({ agent, invoked = [] }: CallRecord, moment: Moment): HarnessFile[] {
  return [
    ...(agent ? fileOf(agent, ["agent"], moment) : []),
    ...invoked.flatMap(({ name }) => fileOf(name, ["skill", "command"], moment)),
  ];
}

/** Its tool lists end with the turn. */
export function skillsInForce({ invoked = [] }: CallRecord, moment: Moment): HarnessFile[] {
  return invoked.flatMap(({ name, isThisTurn }) => (isThisTurn ? fileOf(name, ["skill", "command"], moment) : []));
}

function fieldSource(file: HarnessFile, key: string): Source {
  return { kind: "agent", path: file.path, line: lineOfField(file.text, key), ...lineOrigin(file) };
}

/** Cites the agent's own mode, or the list that took the tool from it. The client says only that there is no such tool. */
export function withAgent(verdict: Verdict, { agent, tool, signals, errorHead }: CallRecord, moment: Moment): Verdict {
  const { outcome, decision } = verdict;
  const isMissing = outcome === "invalid" && errorHead.includes("No such tool available");
  const isByMode = decision.mechanism === "permission_mode" && signals.mode !== undefined;
  const [file] = agent && (isMissing || isByMode) ? fileOf(agent, ["agent"], moment) : [];
  if (!file) return verdict;
  if (isByMode) {
    // The client ignores the mode of a plugin's agent.
    if (file.plugin || clientFrontMatter(file.text).fields.permissionMode !== signals.mode) return verdict;
    const reported = decision.certainty === "reported" ? decision.detail : undefined;
    return {
      outcome,
      decision: { ...decision, certainty: "inferred", reported, source: fieldSource(file, "permissionMode") },
    };
  }
  const names = (key: string): boolean => toolList(file, key, "deny").some((rule) => namesTool(rule, tool));
  const isLeftOut = toolList(file, "tools", "allow").length > 0 && !names("tools");
  const key = names("disallowedTools") ? "disallowedTools" : isLeftOut ? "tools" : undefined;
  if (!key) return verdict;
  const detail = `The agent ${agent} is not given this tool, by its ${key} list.`;
  return { outcome, decision: { ...decision, detail, source: fieldSource(file, key) } };
}
