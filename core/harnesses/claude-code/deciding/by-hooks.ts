// Which hook decided. The client names one that exits with 2, but not one that refuses in JSON.

import type { Decision } from "../../../model/decisions";
import {
  commandLine,
  definitionSource,
  type HookDefinition,
  hookHolds,
  isNamedBy,
} from "../../../model/hook-definitions";
import { writersOf } from "../../../model/hook-reasons";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import type { Moment } from "../../../model/snapshots";
import { uniqueBy } from "../../../util/collections";
import { text } from "../../../util/json";
import { allHooks, isInFrontMatter } from "../common/hooks";
import { blockIn, breakIn } from "../common/results";
import { evaluate, readPermissions } from "../permissions";
import { runsAtTool } from "../permissions/rules";
import { LATER_FILES } from "./by-rules";
import { hookOwners } from "./front-matter";

/** What the client says where the hook gave no reason. */
const NO_REASON = /^(Blocked by hook|Permission denied by hook|Hook PreToolUse:\S+ denied this tool)\s*$/;
/** A path, a variable, a file's name, or a program with its arguments. A reason's own tag, such as [policy], is none. */
const LIKE_COMMAND = /[\\/$]|\.[a-z]|^[a-z][\w-]* +\S/;

function appliesTo(hook: HookDefinition, { tool, checked }: CallRecord, { project, home }: Moment): boolean {
  if (!runsAtTool(hook, tool)) return false;
  if (!hook.condition || !project) return true;
  // A condition matches as a deny rule does: by any part of a command.
  const asRule = readPermissions([
    { ...hook.settings, text: JSON.stringify({ permissions: { deny: [hook.condition] } }) },
  ]);
  const { verdict } = evaluate(tool, checked, asRule, { project, home });
  return verdict === "deny" || verdict === "unknown";
}

function named(decision: Decision, hook: HookDefinition): Decision {
  const asksModel = hook.asksModel && decision.mechanism === "hook";
  const mixed = {
    by: "mixed",
    mechanism: "prompt_hook",
    certainty: "inferred",
    detail: "A hook asked a model.",
  } as const;
  return { ...decision, ...(asksModel && mixed), source: definitionSource(hook) };
}

/** One that is defined twice runs once, unless two plugins define it. */
function hooksThatRan(events: string[], call: CallRecord, moment: Moment): HookDefinition[] {
  const owners = hookOwners(call, moment);
  const hooks = allHooks(moment.files).filter(
    (hook) =>
      events.includes(hook.event) &&
      (!isInFrontMatter(hook) || owners.includes(hook.settings)) &&
      appliesTo(hook, call, moment),
  );
  return uniqueBy(hooks, (hook) => `${hook.settings.plugin}\0${commandLine(hook)}`);
}

/** Whether a hook that did not write the reason has what it takes to give this verdict. */
function couldDecide(
  hook: HookDefinition,
  { outcome, decision }: Verdict,
  event: string | undefined,
  said: string,
): boolean {
  if (decision.mechanism === "prompt_hook") return hook.asksModel;
  if (event === undefined) return false;
  if (said) return hook.asksModel;
  const verdict = outcome === "denied" ? /["'](deny|block)\\?["']/ : /["'](allow|approve)\\?["']/;
  return [hook.command, ...hook.scripts.map((script) => script.text)].some((code) => verdict.test(code));
}

const BROKE = {
  failed: "A hook failed, and its onFailure setting blocks the call.",
  timed_out: "A hook timed out, and its onFailure setting blocks the call.",
};

function withBreak(verdict: Verdict, { errorHead }: CallRecord): Verdict {
  const how = breakIn(blockIn(errorHead)?.reason ?? "");
  return how ? { ...verdict, decision: { ...verdict.decision, detail: BROKE[how] } } : verdict;
}

export function withHook(verdict: Verdict, call: CallRecord, moment: Moment): Verdict {
  return withBreak(withName(verdict, call, moment), call);
}

function withName(verdict: Verdict, call: CallRecord, moment: Moment): Verdict {
  const { outcome, decision } = verdict;
  if (decision.mechanism !== "hook" && decision.mechanism !== "prompt_hook") return verdict;
  const { tool, checked, signals, errorHead } = call;
  const blocked = blockIn(errorHead);
  const { command: quoted, reason = errorHead, plugin } = blocked ?? {};
  const event = text(signals.decidingEvent) ?? (blocked ? "PreToolUse" : undefined);
  const events = event ? [event] : ["PreToolUse", "PermissionRequest"];
  const possible = hooksThatRan(events, call, moment).filter(({ settings }) => !plugin || settings.plugin === plugin);

  const command = quoted ?? (outcome === "denied" ? undefined : text(signals.allowingHook));
  const [reportedHook, namesake] = command ? possible.filter((hook) => isNamedBy(hook, command)) : [];
  if (reportedHook && !namesake) return { outcome, decision: named(decision, reportedHook) };

  // A reason of the hook's own may start with brackets too.
  const given = [tool, ...Object.values(checked ?? {})].join("\n");
  const said = outcome === "denied" && !NO_REASON.test(reason) ? (quoted ? `[${quoted}]: ${reason}` : reason) : "";
  const writers = writersOf(said, given, possible, moment.files);
  const isTag = quoted !== undefined && writers.some((hook) => hookHolds(hook, `[${quoted}]`));
  const isCommand = !isTag && (!quoted || decision.mechanism === "prompt_hook" || LIKE_COMMAND.test(quoted));
  if (command && isCommand)
    return { outcome, decision: { ...decision, source: { kind: "hook", hook: command, plugin } } };

  const [writer, rival] = writers;
  if (writer && !rival) {
    const reported = decision.certainty === "reported" ? decision.detail : undefined;
    return { outcome, decision: named({ ...decision, certainty: "inferred", reported }, writer) };
  }
  // Not every hook is on record, so one is never a candidate merely because it ran.
  const candidates = writer ? writers : possible.filter((hook) => couldDecide(hook, verdict, event, said));
  if (candidates.length === 0) return verdict;
  const doubt = !writer && candidates.some(({ settings }) => settings.isLater) ? LATER_FILES : undefined;
  return { outcome, decision: { ...decision, doubt, candidates: candidates.map(definitionSource) } };
}
