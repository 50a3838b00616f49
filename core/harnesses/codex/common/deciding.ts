// Who let a call run or stopped it, and who started a turn.

import type { Signals } from "../../../model/claims";
import { type CitedRule, type Decision, decided, UNKNOWN_DECISION } from "../../../model/decisions";
import type { HarnessFile } from "../../../model/evidence";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import type { TurnOrigin } from "../../../model/session";
import { lineOrigin, type Moment } from "../../../model/snapshots";
import { text } from "../../../util/json";
import { lineAt } from "../../../util/markdown-file";
import { isShell } from "./actions";
import { PATCH_TOOL, SCRIPT_TOOL } from "./names";
import { type Refusal, refusalIn } from "./refusals";
import { hookThatSaid } from "./trace";

const STRING = /"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'/g;

/** The strings, and the outer brackets, of a rule's `pattern`. A word may be a list of alternatives. */
function patternOf(rule: string): string | undefined {
  return rule.match(/\bpattern\s*=\s*(\[(?:[^[\]]|\[[^[\]]*\])*\])/)?.[1];
}

function stringsIn(source: string): string[] {
  return [...source.matchAll(STRING)].map(([, double, single]) => double?.replace(/\\(.)/g, "$1") ?? single ?? "");
}

function matches(pattern: string, words: string[]): boolean {
  const places = (pattern.slice(1, -1).match(new RegExp(`\\[[^\\]]*\\]|${STRING.source}`, "g")) ?? []).map(stringsIn);
  return places.length === words.length && places.every((allowed, index) => allowed.includes(words[index] ?? ""));
}

/** The reason is the rule's own justification, or else names the words that it matched. */
function forbiddingRules(reason: string, files: HarnessFile[]): CitedRule[] {
  const prefix = reason.match(/^policy forbids commands starting with `(.+)`/)?.[1]?.split(" ");
  return files
    .filter(({ path }) => path.endsWith(".rules"))
    .flatMap((file) => {
      const { path, text } = file;
      const starts = [...text.matchAll(/^prefix_rule\(/gm)].map(({ index }) => index);
      return starts.flatMap((start, index): CitedRule[] => {
        const rule = text.slice(start, starts[index + 1]).replace(/^[ \t]*#.*/gm, "");
        const [pattern, strings] = [patternOf(rule), stringsIn(rule)];
        if (!pattern || !strings.includes("forbidden")) return [];
        if (!(prefix ? matches(pattern, prefix) : strings.includes(reason))) return [];
        const line = lineAt(text, start);
        return [
          {
            rule: `prefix_rule(${pattern.replace(/\s+/g, " ")})`,
            behavior: "deny",
            source: { kind: "harness", path, line, ...lineOrigin(file) },
          },
        ];
      });
    });
}

const NEVER_ASKED = /^(wait|update_plan|view_image|tool_search|\w+_agents?|send_message|followup_task)$/;
const BLOCKED_BY_SYSTEM = /: (Read-only file system|Operation not permitted)\s*$/i;

/** Telemetry names the user also where `codex exec` had nobody to ask. */
function reported({ source, decision, isHeadless }: Signals): Decision | undefined {
  const isApproved = String(decision).startsWith("approved");
  if (source === "automatedreviewer") return decided("mixed", "reviewer", "reported", "A reviewer model judged it.");
  if (source === "user" && isHeadless && !isApproved) return noApprover();
  if (source === "user")
    return isHeadless === false
      ? decided("human", "permission_prompt", "reported", "The user was asked.")
      : decided("host", "can_use_tool", "inferred", "The program around Codex was asked, and may have asked a person.");
  if (source !== "config") return undefined;
  const detail = `Codex's settings ${isApproved ? "let it run" : "stopped it"} without asking anyone.`;
  return decided("rule", "permission_mode", "reported", detail);
}

function noApprover(): Decision {
  return decided("rule", "no_approver", "inferred", "It needed approval, and there was nobody to ask.");
}

function refused({ by, reason = "" }: Refusal, signals: Signals, moment: Moment): Decision {
  switch (by) {
    case "hook":
      return {
        ...decided("rule", "hook", "inferred", `A PreToolUse hook blocked it: ${reason}`),
        source: hookThatSaid(reason, moment.files, "PreToolUse")?.definition,
      };
    case "rule": {
      const rules = forbiddingRules(reason, moment.files);
      const cited = rules.length > 0 && { rules, rule: rules[0]?.rule, source: rules[0]?.source };
      return { ...decided("rule", "permission_rule", "inferred", `A rule forbids it: ${reason}`), ...cited };
    }
    case "reviewer": {
      const certainty = signals.source ? "reported" : "inferred";
      return decided("mixed", "reviewer", certainty, `A reviewer model refused it. ${reason}`.trim());
    }
    case "nobody":
      return noApprover();
    case "user":
      return (
        reported(signals) ?? (signals.isHeadless ? noApprover() : decided("human", "permission_prompt", "inferred"))
      );
    case "policy":
      return decided("rule", "permission_mode", "inferred", reason);
    case "validation":
      return decided("rule", "input_validation", "inferred", reason);
  }
}

function sandboxed({ tool, isError, errorHead, signals }: CallRecord): Decision | undefined {
  if (signals.sandboxOutcome === "denied") return decided("rule", "sandbox", "reported", "The sandbox blocked it.");
  const isInside = signals.sandbox === "read-only" || signals.sandbox === "workspace-write";
  // Telemetry that has the call's approval would have a block as well.
  return isShell(tool) && isError && isInside && !signals.source && BLOCKED_BY_SYSTEM.test(errorHead)
    ? decided("rule", "sandbox", "inferred", "It ran in the sandbox and ended with the error that the sandbox gives.")
    : undefined;
}

function unreported({ tool, signals }: CallRecord): Decision {
  if (tool === SCRIPT_TOOL)
    return decided(
      "rule",
      "builtin_default",
      "inferred",
      "A script needs no approval. Each call in it is decided alone.",
    );
  if (NEVER_ASKED.test(tool)) return decided("rule", "builtin_default", "inferred", "This tool needs no approval.");
  return signals.approval === "never" && (isShell(tool) || tool === PATCH_TOOL)
    ? decided("rule", "permission_mode", "inferred", "The approval policy never asks.")
    : UNKNOWN_DECISION;
}

function verdictOf(call: CallRecord, moment: Moment): Verdict {
  const { signals, isError, errorHead, hasResult } = call;
  const refusal = isError ? refusalIn(errorHead) : undefined;
  if (refusal)
    return { outcome: refusal.by === "validation" ? "invalid" : "denied", decision: refused(refusal, signals, moment) };
  const said = reported(signals);
  if (signals.declined || /^(denied|abort)/.test(String(signals.decision)))
    return { outcome: "denied", decision: said ?? UNKNOWN_DECISION };
  const blocked = sandboxed(call);
  if (blocked) return { outcome: "denied", decision: blocked };
  if (hasResult || signals.ran) return { outcome: "ran", decision: said ?? unreported(call) };
  return { decision: said ?? UNKNOWN_DECISION };
}

export function decideCall(call: CallRecord, moment: Moment): Verdict {
  const { outcome, decision } = verdictOf(call, moment);
  const { approval, sandbox, sandboxOutcome } = call.signals;
  const mode = text([approval, sandbox].filter(Boolean).join(", "));
  const retried = sandboxOutcome === "escalated" ? "It blocked a first try, which was repeated outside." : undefined;
  return { outcome, decision: { ...decision, mode, sandbox: retried } };
}

/** Undefined for a program around Codex, such as an editor, which a person may or may not be using. */
export function isHeadless(originator: unknown): boolean | undefined {
  const name = text(originator) ?? "";
  return /^codex_(exec|sdk)/.test(name) ? true : /^codex[-_ ](tui|cli|vscode|desktop)/i.test(name) ? false : undefined;
}

export function decideStart(origin: TurnOrigin): Decision {
  if (origin === "command") return decided("human", "slash_command", "reported");
  return origin === "host" || origin === "human" ? decided(origin, "prompt", "inferred") : UNKNOWN_DECISION;
}
