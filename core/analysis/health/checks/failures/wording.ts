// A recurring failure in words.

import type { FaultKind } from "../../../../model/failures";
import type { Habit } from "../../../../model/health";
import { plural } from "../../../../util/format";
import { scriptNameIn } from "../../../../util/text";
import { isReason } from "./faults";
import type { Group } from "./groups";

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function messageOf({ kind, did, tool, name = "", via, firsts, comesAndGoes }: Group): string {
  const count = `in ${plural(firsts.length, "session")}`;
  const fails = `\`${did}\` fails ${count}`;
  if (comesAndGoes) return `\`${did}\` is not found at first ${count}, as when the agent is in another folder.`;
  if (via) return `${fails}: it is handed to \`${via}\`, which does not know \`${name}\`.`;
  const messages: Record<FaultKind, string> = {
    command: `${fails}: ${did === name ? "there is no such program" : `\`${name}\` is not found`}.`,
    subcommand: `${fails}: there is no subcommand \`${name}\`.`,
    flag: `${fails}: the option \`${name}\` is not known.`,
    script: `${fails}: there is no script or target \`${name}\`.`,
    module: `Commands such as \`${did}\` fail ${count}: the module \`${name}\` is not found.`,
    path: `The agent looks for \`${did}\` ${count}, and it is not there.`,
    skill: `The agent asks for a skill \`${did}\` ${count}, and there is none.`,
    agent: `The agent asks for a subagent \`${did}\` ${count}, and there is none.`,
    tool: `The agent calls a tool \`${did}\` ${count}, and there is none.`,
    server: `${fails}, and never works there.`,
    shell: `The shell rejects commands with “${name}” ${count}.`,
    denial: `${capital(name)} stops ${did.endsWith("/") ? "work on files in " : did === tool ? "calls of " : ""}\`${did}\` ${count}.`,
    hook_crash: `${did === name ? `A ${name} hook` : `The ${name} hook \`${scriptNameIn(did) ?? did}\``} fails ${count}.`,
    hook_block: `A ${name} hook sends the agent back for the same reason ${count}.`,
    other: `${fails}, with the same error.`,
  };
  return messages[kind];
}

export function wayOutOf({ wayOut, firsts, kind }: Group): string | undefined {
  if (!wayOut) return undefined;
  const [form, count] = [`\`${wayOut.form}\``, `in ${wayOut.times.length} of ${plural(firsts.length, "session")}`];
  if (wayOut.kind === "after") return `It worked after ${form}, ${count}.`;
  const isFile = kind === "path" && wayOut.kind === "instead";
  return `The agent then ${isFile ? "found" : "used"} ${form}${isFile ? "" : " instead"}, ${count}.`;
}

/** It stops many different calls for how they are made, so that its reason is what the agent has to know. */
function isCondition({ kind, did, tool, rule, name = "", said }: Group): boolean {
  return kind === "denial" && !rule && isReason(said) && /\bhook\b/.test(name) && (did.endsWith("/") || did === tool);
}

export function fixOf(group: Group): string {
  const { kind, did, name = "", via, wayOut, cause, comesAndGoes } = group;
  if (comesAndGoes) return "Tell the agent from which folder to run it.";
  if (kind === "server") return `Repair the MCP server, or remove it${cause ? " and that line" : ""}.`;
  const right = wayOut && `\`${wayOut.form}\``;
  if (wayOut?.kind === "after")
    return `Run ${right} when a session starts, by a hook, or tell the agent to run it first.`;
  if (cause) {
    const line = cause.path ? "that line" : "what the hook prints";
    if (kind === "denial") return `Correct ${line}, or let the call through: the two contradict each other.`;
    return right
      ? `Correct ${line}, so that it leads to ${right} and not to \`${did}\`.`
      : `Correct ${line}, or remove it.`;
  }
  const tell = right ? `tell the agent to use ${right}` : "tell the agent what to use in its place";
  if (kind === "skill" || kind === "agent")
    return `Add ${kind === "skill" ? "a skill" : "a subagent"} of that name, or ${tell}.`;
  if (via) return `Keep the hook, alias or script that hands it to \`${via}\` from doing so, or ${tell}.`;
  if (kind === "module" && !right)
    return `See that \`${name}\` is installed or built before the agent starts, as by a hook.`;
  if (kind === "command" || kind === "module") return `Install \`${name}\`, or ${tell}.`;
  if (kind === "denial" && !isCondition(group)) return `If it is rightly stopped, ${tell}. Otherwise allow it.`;
  if (kind === "hook_crash") return "Correct the hook, or remove it.";
  if (kind === "hook_block" || kind === "denial")
    return "Put what the hook asks for in the instructions, so that it is done the first time.";
  if (kind !== "shell") return `${capital(tell)}.`;
  return name.startsWith("no matches")
    ? "Tell the agent to quote patterns, or add `setopt no_nomatch` to ~/.zshenv."
    : "Tell the agent which shell runs its commands, and what that shell does not take.";
}

/** The instruction that would prevent it, where no one command is at fault. */
export function adviceOf(group: Group): string | undefined {
  const { kind, did, name = "", said, wayOut, isIndirect } = group;
  if (isCondition(group))
    return `Meet this before you ${did.endsWith("/") ? "work on files in" : "use"} \`${did}\`, or a hook stops the call: ${said}`;
  if (wayOut?.kind === "after")
    return `Run \`${wayOut.form}\` before \`${did}\`, which otherwise does not find \`${name}\`.`;
  if (isIndirect && !wayOut) return `See that \`${name}\` is installed or built before you run \`${did}\`.`;
  if (kind === "hook_block") return `Do this before a hook has to ask for it: ${said}`;
  if (kind !== "shell") return undefined;
  return name.startsWith("no matches")
    ? `The shell stops at a glob that matches no file (“${name}”). Quote a pattern that is meant for a program, and use \`find\` for files that may not exist.`
    : `Write commands for the shell that runs them, which rejects some with “${name}”.`;
}

/** Undefined where the fault is not in what the agent does. */
export function habitOf(group: Group): Habit | undefined {
  const { kind, did, name = did, tool, wayOut, firsts } = group;
  const harnesses = [...new Set(firsts.map(({ use }) => use.harness))];
  const [instead, advice] = [wayOut?.kind === "instead" ? wayOut.form : undefined, adviceOf(group)];
  if (kind === "server") return undefined;
  if (kind === "hook_crash") return { kind: "hook", did, harnesses };
  // The command is as it should be, so no rule may stop it.
  if (advice)
    return {
      kind: "omission",
      did: wayOut?.form ?? (kind === "hook_block" || kind === "denial" ? group.said : name),
      advice,
      harnesses,
    };
  const isNamed = kind === "path" || kind === "skill" || kind === "agent" || kind === "tool";
  const isFile =
    kind === "denial" &&
    !did.includes(" ") &&
    firsts.every(({ failure }) => failure.call === failure.did) &&
    /[./]/.test(did);
  const command = wayOut?.kind === "command" ? wayOut.form : undefined;
  const how = kind === "denial" ? { isBlocked: true } : { error: group.said };
  const own = isNamed ? kind : isFile ? "path" : did === tool ? "tool" : "command";
  return { kind: own, did, instead, command, ...how, tool, harnesses };
}
