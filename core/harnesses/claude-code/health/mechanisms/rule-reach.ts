// Permission rules that are well formed, but do not reach the calls that they are written for.

import type { Severity } from "../../../../model/health";
import type { Subject } from "../../../../model/interfaces/check";
import { toolPrefixOf } from "../../common/servers";
import type { PermissionRule } from "../../permissions";
import { fitsWildcard } from "../../permissions/rules";
import { names } from "../../permissions/shell-programs";
import { namesTool } from "../../permissions/tools";

export interface Fault {
  why: string;
  fix?: string;
  /** The rule that was meant. `isSure` where writing that needs no judgement. */
  mended?: string;
  isSure?: boolean;
  /** Both are for a rule that may have some effect. */
  effect?: string;
  severity?: Severity;
}

/** To stop the bare word is of use with these. */
const ACTS_ALONE = names(`env printenv set export declare history reboot shutdown halt poweroff su sh bash zsh fish exit
  logout passwd make yarn pytest ls pwd whoami id ps top htop vi vim nano emacs python python3 node irb clear mount`);
const NEEDS_ARGUMENTS = names("git gh npm npx pnpm docker kubectl cargo go pip terraform curl wget grep");
const NEEDS_OPERANDS = names("rm rmdir mv cp chmod chown dd kill killall pkill");
const SYSTEM_FOLDERS = names("Users home etc tmp var root private opt usr mnt Volumes proc sys srv System Library");
/** A rule may well guard a folder that is yet to be made, but hardly one this deep. */
const DEEP = 3;

function alliesOf(rule: PermissionRule, all: PermissionRule[]): PermissionRule[] {
  const agrees = ({ behavior }: PermissionRule): boolean =>
    behavior === rule.behavior || (rule.behavior === "ask" && behavior === "deny");
  return all.filter((other) => other !== rule && agrees(other));
}

export function faultOfExactCommand(rule: PermissionRule, all: PermissionRule[]): Fault | undefined {
  const { pattern = "", behavior } = rule;
  if (!/^[a-z][\w-]*( --?[a-zA-Z][\w-]*)*$/.test(pattern)) return undefined;
  const [program = "", ...flags] = pattern.split(" ");
  const isIdle =
    flags.length > 0
      ? NEEDS_OPERANDS.has(program) && !/--(help|version)/.test(pattern)
      : NEEDS_OPERANDS.has(program) || (behavior === "allow" ? NEEDS_ARGUMENTS.has(program) : !ACTS_ALONE.has(program));
  const takesArguments = ({ tool, pattern: other = "*" }: PermissionRule): boolean =>
    tool === "Bash" && (other.startsWith(`${pattern} `) || fitsWildcard(other.replace(/:\*$/, " *"), `${pattern} x`));
  if (!isIdle || alliesOf(rule, all).some(takesArguments)) return undefined;
  return {
    severity: "warning",
    effect: "misses every call that has further arguments",
    why: "a rule without * matches only that exact command",
    mended: `Bash(${pattern} *)`,
  };
}

/** Of a name with characters that no tool's name has. */
export function faultOfMcpName(rule: PermissionRule, all: PermissionRule[]): Fault | undefined {
  const name = toolPrefixOf(rule.tool.replace(/[:. ]?\*$/, "")).replace(/__$/, "");
  const isServer = !/^mcp__.+__./.test(name);
  const mended = isServer ? `${name}__*` : /[^: ]\*$/.test(rule.tool) ? `${name}*` : name;
  const isDone = alliesOf(rule, all).some(
    (other) => other.pattern === undefined && namesTool(other, isServer ? `${name}__any` : name),
  );
  const why = "an MCP tool's name has only letters, digits, _ and -";
  return isDone ? undefined : { why, mended };
}

export function faultOfPath(rule: PermissionRule, { tree, project }: Subject): Fault | undefined {
  const { tool, pattern = "", root = project } = rule;
  const inHome = pattern.match(/^\$(?:HOME|\{HOME\})(\/.*)/)?.[1];
  if (inHome) return { why: "variables are not filled in", mended: `${tool}(~${inHome})` };
  const folders = pattern.match(/^(?:\/[^/*?[{]+(?=\/))+/)?.[0];
  const [, top = "", ...below] = folders?.split("/") ?? [];
  if (!folders || tree.kindOf(`${root}/${top}`)) return undefined;
  const fault = { why: "a path from the root starts with two slashes", mended: `${tool}(/${pattern})` };
  if (SYSTEM_FOLDERS.has(top) || (below.length > 0 && tree.kindOf(folders))) return fault;
  if (below.length === 0 || top.startsWith(".") || tree.isIgnored(`${root}${folders}/any`)) return undefined;
  const why = `one slash starts from ${root === project ? "the project" : "the settings' folder"}, which has no ${top}/`;
  return { ...fault, why, severity: below.length + 1 < DEEP ? "info" : undefined };
}
