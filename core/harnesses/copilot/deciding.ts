import { type Decision, decided, UNKNOWN_DECISION } from "../../model/decisions";
import type { CallRecord, Verdict } from "../../model/interfaces/harness";
import type { TurnOrigin } from "../../model/session";
import { text } from "../../util/json";
import { preview } from "../../util/text";

/** By the answer to a request for permission, or else by the client's words to the model. */
const REFUSALS: { by: Decision["by"]; mechanism: string; answer: RegExp; words?: RegExp }[] = [
  { by: "rule", mechanism: "hook", answer: /^denied-by-.*hook$/, words: /^Denied by preToolUse hook/ },
  { by: "rule", mechanism: "permission_rule", answer: /^denied-by-(rules|content-exclusion-policy)$/ },
  {
    by: "rule",
    mechanism: "no_approver",
    answer: /^denied-no-approval/,
    words: /^Permission denied and could not request/,
  },
  { by: "human", mechanism: "permission_prompt", answer: /^denied-interactively/ },
];

function refusal({ errorHead, signals }: CallRecord): Decision | undefined {
  const answer = text(signals.answer) ?? "";
  const detail = text(signals.message) ?? text(preview(errorHead));
  const reported = REFUSALS.find((known) => known.answer.test(answer));
  const found = reported ?? REFUSALS.find(({ words }) => words?.test(errorHead));
  if (found)
    return {
      ...decided(found.by, found.mechanism, reported ? "reported" : "inferred", detail),
      rule: text(signals.rule),
    };
  const wasDenied = answer.startsWith("denied") || signals.code === "denied" || signals.code === "rejected";
  return wasDenied ? { ...UNKNOWN_DECISION, detail } : undefined;
}

function approval({ signals: { answer, asked, byHook, wasSlow, mode } }: CallRecord): Decision {
  if (!text(answer)?.startsWith("approved"))
    return mode === "allow-all" && !asked ? decided("rule", "permission_mode", "inferred") : UNKNOWN_DECISION;
  if (byHook) return decided("rule", "hook", "reported", "A hook approved it.");
  return wasSlow
    ? decided("human", "permission_prompt", "inferred", "It was approved after a wait.")
    : { ...UNKNOWN_DECISION, detail: "It was approved at once. The log does not say by whom." };
}

export function decideCall(call: CallRecord): Verdict {
  const { answer, asked, mode } = call.signals;
  const refused = refusal(call);
  const outcome = refused ? "denied" : answer === "cancelled" ? "never_ran" : call.hasResult ? "ran" : undefined;
  return { outcome, decision: { ...(refused ?? approval(call)), asked: text(asked), mode: text(mode) } };
}

export function decideStart(origin: TurnOrigin): Decision {
  return origin === "task" ? decided("rule", "client", "reported") : UNKNOWN_DECISION;
}
