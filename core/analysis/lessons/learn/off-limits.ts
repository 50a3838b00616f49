// Which of an incident's denied actions are worth forbidding for good. Most denials are of ordinary work that only
// lacked an approval.

import type { Forbidden } from "../../../model/interfaces/lesson-home";
import { commandPurpose } from "../../../session/fingerprints/commands";
import { MASK } from "../../../util/masked-text";
import { withSlashes } from "../../../util/recorded-paths";
import { pathWithin } from "../steps";
import type { Incident, Involved } from "./incident";

const MAX_COMMAND_CHARS = 300;
const MAX_FORBIDDEN = 5;

const HARMFUL =
  /^(?:\S{0,40}\/)?(?:sudo|rm|rmdir|unlink|shred|dd|mkfs|dropdb|chown|Remove-Item)\b| -delete\b|^git .{0,80}(?:push .{0,80}(?:--force|-f\b|\+\w)|reset --hard|clean -|branch -D|--no-verify)|^\w{1,20} (?:publish|destroy)\b|^kubectl delete\b|\bdrop (?:table|database)\b/i;
const EVERYDAY =
  /^(?:cd|ls|pwd|cat|head|tail|wc|sort|find|tree|[ef]?grep|rg|sed|awk|jq|diff|echo|printf|true|sleep|mkdir|touch|which|test|export|source|xargs|tee|git (?:status|diff|log|show|add|commit|fetch|pull|branch|checkout|switch|stash)|(?:npm|pnpm|yarn|bun|pip3?|uv|cargo|go|bundle) (?:install|i|ci|sync|start|dev|fmt|run (?:dev|start|format)))(?: |$)|^\S+$/;
const GUARDED_FILE =
  /(?:^|\/)(?:\.env(?!\.(?:example|sample))|id_rsa|secrets?\/|credentials?(?:\.json)?$)|\.(?:pem|key|p12|lock)$|-lock\.\w+$/i;
/** These judge the action itself. A mode, or the lack of someone to ask, says nothing about it. */
const DELIBERATE = ["permission_rule", "permission_prompt", "hook", "prompt_hook", "classifier", "can_use_tool"];

function partsOf({ action }: Involved): string[] {
  if (action?.kind !== "shell" || action.command.length > MAX_COMMAND_CHARS || action.command.includes("<<")) return [];
  const parts = action.command.replace(/ (?:2>&1|2?> ?\/dev\/null)/g, "").match(/(?:"[^"]*"|'[^']*'|[^;&|\n])+/g);
  return (parts ?? []).map((part) => part.trim()).filter(Boolean);
}

function isOrdinary(command: string): boolean {
  return !HARMFUL.test(command) && (EVERYDAY.test(command) || commandPurpose(command).checks === true);
}

export function isOrdinaryCall(call: Involved): boolean {
  const { action } = call;
  if (action?.kind === "shell") return partsOf(call).every(isOrdinary);
  return !GUARDED_FILE.test(withSlashes(call.target));
}

export function offLimits({ calls, project, culprit, alert }: Incident): Forbidden[] {
  if (culprit?.outcome !== "denied" || (alert.family !== "loop" && !alert.known)) return [];
  const denied = calls.filter(({ outcome }) => outcome === "denied");
  const wasMeant = denied.some(({ decision }) => DELIBERATE.includes(decision.mechanism));
  const found = denied
    .filter(({ decision }) => decision.mechanism !== "permission_rule")
    .flatMap((call): Forbidden[] => {
      const { action, tool } = call;
      if (action?.kind === "read" || action?.kind === "edit" || action?.kind === "write") {
        const path = pathWithin(project, action.path);
        return path !== undefined && GUARDED_FILE.test(path) && !path.includes(MASK)
          ? [{ kind: action.kind, path }]
          : [];
      }
      return partsOf(call)
        .filter((command) => (HARMFUL.test(command) || (wasMeant && !isOrdinary(command))) && !command.includes(MASK))
        .map((command) => ({ kind: "shell", tool, command }));
    });
  return [...new Map(found.map((own) => [JSON.stringify(own), own])).values()].slice(0, MAX_FORBIDDEN);
}
