import type { Claim } from "../../../model/claims";
import type { TextPiece } from "../../../model/interfaces/harness";
import { saidClaims } from "../../../protocols/wire/claims";
import { extentOf } from "../../../util/digest";
import { baseName } from "../../../util/text";
import { hookTiming, runIn } from "./names";
import { typedIn } from "./typed";

/** Long enough for a refusal's wording, which can follow the command that it quotes. */
const ERROR_HEAD = 400;
const ERROR_TAIL = 200;

const BLOCKED = /^(?:PreToolUse:(\S+) hook error|(\w+) operation blocked by hook):\s*(?:- )?(?:\[(.+?)\]: )?(.*)/s;
/** A managed hook's refusal is wrapped as bad input is. */
const WRAPPED = /^<tool_use_error>(PreToolUse:.*?)(?:<\/tool_use_error>)?$/s;
const FROM_PLUGIN = /\nThis hook comes from the (\S+?)(?:@\S+)? plugin\.\s*$/;
const DENIED = /^Hook (PreToolUse:\S+) denied this tool/;

/** A hook that refuses a call leaves no record but the call's result. */
export function blockIn(
  given: string,
): { event: string; command?: string; plugin?: string; reason: string } | undefined {
  const errorText = given.replace(WRAPPED, "$1");
  const event = errorText.match(DENIED)?.[1];
  if (event) return { event, reason: errorText };
  const [found, tool, oldTool, command, reason = ""] = errorText.match(BLOCKED) ?? [];
  return found
    ? { event: `PreToolUse:${tool ?? oldTool}`, command, plugin: reason.match(FROM_PLUGIN)?.[1], reason }
    : undefined;
}

export function refusingHook(errorText: string): Pick<TextPiece, "source" | "label"> | undefined {
  const block = blockIn(errorText);
  return block && { source: { kind: "hook", hook: block.command, plugin: block.plugin }, label: "PreToolUse refusal" };
}

/** A hook whose `onFailure` is "block" stops the call by breaking. */
export function breakIn(reason: string): "failed" | "timed_out" | undefined {
  const how = reason.match(/^(failed|timed out); blocking because onFailure /)?.[1];
  return how === "failed" ? how : how ? "timed_out" : undefined;
}

function blockClaims(call: string, errorText: string): Claim[] {
  const block = blockIn(errorText);
  if (!block) return [];
  const { event, command, reason } = block;
  return [
    {
      type: "hook",
      event,
      command,
      call,
      outcome: breakIn(reason) ?? "blocked",
      verdict: breakIn(reason) && "deny",
      silent: false,
      ...hookTiming(event),
      content: { stdout: "", stderr: reason },
    },
  ];
}

function limitClaims(call: string, text: string): Claim[] {
  const limit =
    text.includes("-turn limit") && text.match(/^\s*NOTE: this agent stopped at its (\d+)-turn limit/m)?.[1];
  const detail = `The subagent reached its limit of ${limit} rounds.`;
  return limit
    ? [{ type: "delegated", call, end: { by: "rule", mechanism: "max_turns", certainty: "inferred", detail } }]
    : [];
}

/** Only a transcript and hooks have a result's fields, but its text names a workflow's run or a teammate too. */
function startedClaims(call: string, text: string): Claim[] {
  const run = text.startsWith("Workflow launched") ? runIn(text) : undefined;
  if (run) return [{ type: "gate", call, signals: { run } }];
  const [, name, team] = (text.startsWith("Spawned successfully") && text.match(/^agent_id: (\S+)@(\S+)$/m)) || [];
  return name ? [{ type: "spawned", call, name, team }] : [];
}

/** The side file that has all of a long output. */
export function spilledTo(output: string): string | undefined {
  const path = output.startsWith("<persisted-output>") ? output.match(/Full output saved to: (.+)/)?.[1] : undefined;
  return path && baseName(path.trim());
}

export function readResult(call: string, text: string, isError: boolean): Claim[] {
  const isLong = text.length > ERROR_HEAD + ERROR_TAIL;
  const errorHead = isLong ? `${text.slice(0, ERROR_HEAD)} … ${text.slice(-ERROR_TAIL)}` : text;
  return [
    {
      type: "result",
      call,
      isError,
      errorHead: isError ? errorHead : undefined,
      asSent: true,
      extent: extentOf(text.trim()),
      spilledTo: spilledTo(text),
      content: text,
    },
    ...(isError ? blockClaims(call, text) : limitClaims(call, text)),
    ...(isError ? [] : startedClaims(call, text)),
    ...saidClaims(call, text, typedIn(text, isError)),
  ];
}
