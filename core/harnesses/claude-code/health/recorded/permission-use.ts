// The allow rules that fitted a session's calls. A mode or a wider rule may have decided first, so all that fit count.

import { LRUCache } from "lru-cache";
import type { HarnessFile } from "../../../../model/evidence";
import { fingerprint } from "../../../../model/interfaces/check";
import { extended } from "../../../../util/collections";
import { text } from "../../../../util/json";
import { remembered } from "../../../../util/memo";
import { withSlashes } from "../../../../util/recorded-paths";
import { type PermissionRule, type Permissions, type Place, readPermissions, runsShell } from "../../permissions";
import { pathMatches, rulePath } from "../../permissions/files";
import type { Situation } from "../../permissions/finding";
import { currentName, fitsCommand } from "../../permissions/rules";
import { commandMatches } from "../../permissions/shell";
import { readShellLine } from "../../permissions/shell-parts";
import { filesTouched, unwrapped } from "../../permissions/shell-programs";
import { checkTool, toolMatches } from "../../permissions/tools";
import type { MadeCall } from "./calls";

/** A project's sessions have much the same settings. */
const known = new LRUCache<string, Permissions>({ max: 8 });

export function judgedRules(files: HarnessFile[]): Permissions {
  const settings = files.filter(({ role }) => role === "settings");
  const key = fingerprint(settings.map(({ path, scope, text }) => [path, scope, text]));
  const permissions = remembered(known, key, () => readPermissions(settings));
  return { ...permissions, rules: permissions.rules.filter(isJudged) };
}

export function ruleFingerprint({ path, text }: PermissionRule): string {
  return fingerprint(withSlashes(path), text);
}

function filesOfCommand(command: string): string[] {
  const line = readShellLine(command);
  const named = [line, ...line.parts.map(({ words }) => filesTouched(unwrapped(words)))];
  return named.flatMap(({ reads, writes }) => [...reads, ...writes].map(({ value }) => value));
}

function fitting({ tool: named, input = {} }: MadeCall, situation: Situation): PermissionRule[] {
  const { rules } = situation;
  const tool = currentName(named);
  const command = runsShell(tool, input) ? text(input.command) : undefined;
  const narrow = rules.filter((rule) => rule.tool === (command ? "Bash" : tool) && rule.pattern !== undefined);
  const hasPathRules = rules.some((rule) => (rule.tool === "Read" || rule.tool === "Edit") && rule.pattern);
  const given = [input.file_path, input.notebook_path, input.path].flatMap((path) => text(path) ?? []);
  const paths = hasPathRules ? (command ? filesOfCommand(command) : given) : [];
  return [
    ...toolMatches(tool, input, rules),
    ...paths.flatMap((path) =>
      (["Read", "Edit"] as const).flatMap((kind) => pathMatches(kind, rulePath(path, situation), situation)),
    ),
    ...(command && narrow.length > 0 ? commandMatches(command, narrow) : []),
    ...narrow.filter((rule) =>
      command
        ? fitsCommand(rule.pattern ?? "", command.trim())
        : checkTool(tool, input, { ...situation, rules: [rule] }).by === "rule",
    ),
  ];
}

/** As fingerprints. */
export function rulesMatched(calls: MadeCall[], permissions: Permissions, place: Place): string[] {
  const all = new Map(permissions.rules.map((rule) => [ruleFingerprint(rule), rule]));
  const left = new Map(all);
  const setting = { ...permissions, ...place };
  const programs = new Map(
    [...all].map(([key, { tool, pattern }]) => [key, tool === "Bash" ? pattern?.match(/^[\w./-]*/)?.[0] : ""]),
  );
  for (const call of calls) {
    // Most of many rules are for other programs, and need no parsing to be ruled out.
    const command = text(call.input?.command) ?? "";
    const rules = [...left].flatMap(([key, rule]) => (command.includes(programs.get(key) ?? "") ? rule : []));
    const situation = extended(setting, { rules, cwd: call.cwd ?? place.project });
    for (const rule of fitting(call, situation)) left.delete(ruleFingerprint(rule));
  }
  return [...all.keys()].filter((key) => !left.has(key));
}

/** A restriction that never fires is doing its job, and the user's own rules serve other projects too. */
function isJudged({ behavior, layer, tool, pattern }: PermissionRule): boolean {
  const canBeMatched = pattern === undefined || ["Bash", "Read", "Edit", "WebFetch", "Skill"].includes(tool);
  return behavior === "allow" && (layer === "project" || layer === "local") && canBeMatched;
}
