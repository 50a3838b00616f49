// Where the client does not say what settled a call, the settings may. Each inference here needs the call's fate to
// agree with them.

import type { Decider, Decision } from "../../../model/decisions";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import type { Moment } from "../../../model/snapshots";
import type { Evaluation } from "../permissions";
import { REFUSALS, type Refusal } from "./refusals";

const ALLOWED: Partial<Record<Evaluation["by"], [mechanism: string, detail: string]>> = {
  rule: ["permission_rule", "An allow rule matched."],
  builtin: ["builtin_default", "This needs no permission."],
  mode: ["permission_mode", "The permission mode allowed it."],
};

function inferred(by: Decider, mechanism: string, detail: string): Decision {
  return { by, mechanism, certainty: "inferred", detail };
}

function refusalBy({ verdict, by }: Evaluation): Refusal | undefined {
  if (verdict === "unknown") return undefined;
  if (by === "mode" && verdict !== "allow") return REFUSALS.mode;
  if (verdict === "deny") return REFUSALS.rule;
  return undefined;
}

/** The client said that it allowed the call without asking, or hooks saw it run with no prompt. */
function unasked(evaluation: Evaluation, { signals }: CallRecord): Decision | undefined {
  const allowed = evaluation.verdict === "allow" ? ALLOWED[evaluation.by] : undefined;
  if (allowed) return inferred("rule", ...allowed);
  if (evaluation.verdict === "unknown") return undefined;
  if (signals.mode === "auto")
    return signals.complete
      ? undefined
      : inferred("mixed", "classifier", "In auto mode, the classifier decides such a call.");
  // Without the client's report, a hook or the sandbox may have allowed it just as well.
  return signals.decision === "accept" && signals.mode
    ? inferred(
        "rule",
        "permission_rule",
        "It ran without asking and is not known as read-only, so most likely a rule allowed it.",
      )
    : undefined;
}

/** Nothing says whether anyone was asked. */
function unreported(
  evaluation: Evaluation,
  { tool, signals, isError, errorHead }: CallRecord,
  { files }: Moment,
): Decision | undefined {
  const allowed = evaluation.verdict === "allow" ? ALLOWED[evaluation.by] : undefined;
  // Old versions log a refusal as nothing but the user's words, and version 1 asked before more commands.
  const mayBeRefusal = isError && !signals.started && !errorHead.startsWith("Exit code") && evaluation.by !== "builtin";
  const isOldShell = tool === "Bash" && evaluation.by === "builtin" && /^[01]\./.test(String(signals.version));
  // A rule in a later copy may have been saved when this very call was approved.
  const isHindsight = evaluation.rules.some(({ path }) => files.find((file) => file.path === path)?.isLater);
  return allowed && !mayBeRefusal && !isOldShell && !isHindsight ? inferred("rule", ...allowed) : undefined;
}

function whoSettled(
  { outcome }: Verdict,
  evaluation: Evaluation,
  call: CallRecord,
  moment: Moment,
): Decision | undefined {
  const { decision, source, proposed, started, prompted } = call.signals;
  if (outcome === "denied") {
    const refusal = refusalBy(evaluation);
    return refusal && inferred(refusal.by, refusal.mechanism, refusal.detail);
  }
  // A prompt names no call, so it may have been for another with the same input.
  if ((prompted && source !== "config") || (outcome !== "ran" && decision !== "accept")) return undefined;
  if (source === "user_permanent") return evaluation.by === "rule" ? unreported(evaluation, call, moment) : undefined;
  return decision === "accept" || (proposed && started)
    ? unasked(evaluation, call)
    : unreported(evaluation, call, moment);
}

export function settled(verdict: Verdict, evaluation: Evaluation, call: CallRecord, moment: Moment): Verdict {
  const doubt = evaluation.verdict === "unknown" ? evaluation.note : undefined;
  return { ...verdict, decision: whoSettled(verdict, evaluation, call, moment) ?? { ...verdict.decision, doubt } };
}
