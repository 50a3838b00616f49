// Which hook decided. The client names one that exits with 2, but not one that refuses in JSON.

import {
  definitionSource,
  type HookDefinition,
  hookHolds,
  hooksAt,
  matchesTool,
} from "../../../model/hook-definitions";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import type { Moment } from "../../../model/snapshots";
import type { Decision } from "../../../model/vocabulary";
import { text } from "../../../util/json";
import { fitsMasked } from "../../../util/masked-text";
import { firstLine } from "../../../util/text";
import { blockIn } from "../common/results";
import { evaluate, readPermissions } from "../permissions";
import { LATER_FILES } from "./by-rules";

/** Enough of a reason to find it in a script, which may fill in the rest. */
const TELLING_CHARS = 30;
/** A shorter one, such as "Blocked", may stand in any script. */
const MIN_TELLING_CHARS = 12;

function appliesTo(hook: HookDefinition, { tool, checked }: CallRecord, { project, home }: Moment): boolean {
  if (!matchesTool(hook, tool)) return false;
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

export function withHook(verdict: Verdict, call: CallRecord, moment: Moment): Verdict {
  const { outcome, decision } = verdict;
  if (decision.mechanism !== "hook" && decision.mechanism !== "prompt_hook") return verdict;
  const { signals, errorHead } = call;
  const blocked = blockIn(errorHead);
  const { command: quoted, reason = errorHead } = blocked ?? {};
  const event = text(signals.decidingEvent) ?? (blocked ? "PreToolUse" : undefined);
  const events = event ? [event] : ["PreToolUse", "PermissionRequest"];
  const possible = hooksAt(moment).filter((hook) => events.includes(hook.event) && appliesTo(hook, call, moment));

  // A reason of the hook's own may start with brackets too, so with the settings at hand they must name a hook.
  const isCommand =
    quoted !== undefined && (possible.length === 0 || possible.some((hook) => fitsMasked(hook.command, quoted)));
  const command = isCommand ? quoted : outcome === "denied" ? undefined : text(signals.allowingHook);
  if (command) {
    const hook = possible.find((other) => fitsMasked(other.command, command));
    return {
      outcome,
      decision: hook ? named(decision, hook) : { ...decision, source: { kind: "hook", hook: command } },
    };
  }
  const words = firstLine(reason.trim()).slice(0, TELLING_CHARS);
  const writers = words.length < MIN_TELLING_CHARS ? [] : possible.filter((hook) => hookHolds(hook, words));
  const candidates = writers.length > 0 ? writers : possible;
  const [only, ...others] = candidates;
  // A program's callbacks are hooks too, and are in no file.
  const mayBeCallback = writers.length === 0 && /^sdk-(?!cli)/.test(String(signals.entrypoint));
  if (!only) return verdict;
  const doubt = writers.length === 0 && only.settings.isLater ? LATER_FILES : undefined;
  if (others.length > 0 || mayBeCallback || doubt)
    return { outcome, decision: { ...decision, doubt, candidates: candidates.map(definitionSource) } };
  const reported = decision.certainty === "reported" ? decision.detail : undefined;
  return { outcome, decision: named({ ...decision, certainty: "inferred", reported }, only) };
}
