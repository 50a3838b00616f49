// Which mechanism a check needs.

import type { HookMoment } from "../../model/enforcement";
import type { Denials, Forbidden } from "../../model/interfaces/lesson-home";
import { type CompiledCheck, isBan } from "../../rules/evaluator/patterns";
import { wholeGlob } from "../lessons/patterns";
import type { Entry } from "./rule-set";

/** A flag may stand anywhere, a script has many runners and a push many spellings, which a permission rule cannot say. */
const PLAIN_COMMAND = /^(?!git push .|npm |pnpm |yarn |bun )\w[\w.-]*(?: \w[\w./-]*)*$/;

function forbiddenBy(check: CompiledCheck, tool: string): Forbidden[] {
  // Only a hook can say what to use instead.
  if (check.kind === "never-run")
    return !check.instead?.length && check.commands.every((command) => PLAIN_COMMAND.test(command))
      ? check.commands.map((command) => ({ kind: "shell", tool, command, isStart: true }))
      : [];
  if ((check.kind !== "never-read" && check.kind !== "never-edit") || check.skippedFiles.length > 0) return [];
  return check.files.map(({ source }) => ({
    kind: check.kind === "never-read" ? "read" : "edit",
    path: wholeGlob(source) + (source.endsWith("/") ? "/**" : ""),
    isGlob: true,
  }));
}

/** A refusal would stop what the person asked for, so the person is asked. */
export function mustAsk({ isOnRequest, compiled }: Entry): true | undefined {
  return (isOnRequest && compiled.some(isBan)) || undefined;
}

/** Undefined unless permission rules can say all that the checks do. */
export function permissionsFor(checks: CompiledCheck[], denials: Denials, shell: string): string | undefined {
  const each = checks.map((check) => forbiddenBy(check, shell));
  const isWhole = each.every((own) => own.length > 0 && own.every((action) => denials.spell([action])));
  return isWhole && each.length > 0 ? denials.spell(each.flat()) : undefined;
}

/** Each run of the hook takes time, so it runs only where the check can learn or stop something. */
export function momentsOf(check: CompiledCheck): HookMoment[] {
  switch (check.kind) {
    case "run-before":
    case "change-together":
      return ["after edit", "after shell", check.before === "end" ? "end" : "before shell"];
    case "read-first":
      return ["after read", "after shell", "after edit", "before edit", "before shell"];
    case "never-read":
      return ["before read", "before shell"];
    case "never-edit":
      return ["before edit", "before shell"];
    case "added-lines":
      return ["before edit"];
    default:
      return ["before shell"];
  }
}

/** Why a rule cannot be enforced. */
export function obstacleTo({ path, compiled, isScoped }: Entry): string | undefined {
  if (compiled.length === 0) return "It has no check yet. Give it one in reins.json.";
  if (/^(?:~|\/|\.\.\/|\w:)|\.local\.md$/i.test(path))
    return `${path} is not shared with the project, but its settings are. Move the rule to the project's instructions.`;
  if (compiled.some((check) => check.kind === "never-match" && check.on === "output"))
    return "Its check is of a command's output, which comes too late to stop the command.";
  if (isScoped && compiled.some((check) => "commands" in check))
    return "It holds only for some paths, and a command does not tell whether it is meant for them.";
  return undefined;
}
