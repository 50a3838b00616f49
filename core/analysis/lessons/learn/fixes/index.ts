// Drafts the fix for a finding, in the strongest form that would not have stopped good work. No model is asked.

import type { Finding } from "../../../../model/health";
import { digest } from "../../../../util/digest";
import { plural } from "../../../../util/format";
import { withSlashes } from "../../../../util/recorded-paths";
import { maskAdditions } from "../../../../util/secrets/files";
import { errorMessage } from "../../../../util/text";
import { checkedEdits } from "../edits";
import {
  FINDING_FORMS,
  type FindingForm,
  FORM_NAMES,
  type Lesson,
  type LessonEdits,
  needsEntry,
  type TrialHit,
} from "../lesson";
import { wordingFor } from "./advice";
import { habitProbe, workedIn } from "./attempts";
import { type Case, FIXES, type Fix, formsFor, tried, type Workplace } from "./proposals";

export type { Workplace };

/** An ask rule is a burden where more than this share of its calls were wanted. */
const MOSTLY_WANTED = 0.8;

/** Why a weaker form is better. Empty where there is nothing to say. */
function objection(form: FindingForm, { trial }: Fix, { finding }: Case): string | undefined {
  const { worked = 0, times } = trial;
  if (form === "pitfall") return worked === 0 ? undefined : "";
  if (form === "hook" && worked > 0) return `A hook would also have stopped ${plural(worked, "call")} that worked.`;
  if (form === "permission" && !finding.rules && worked > times * MOSTLY_WANTED)
    return `A ${FORM_NAMES[form]} would also have held up ${plural(worked, "call")} that you allowed.`;
  return undefined;
}

/** One that is there already, and did not help, gives way to the next. A fault in what the user typed does not. */
function attemptFix(form: FindingForm, own: Case): Fix | string {
  try {
    return FIXES[form](own);
  } catch (error) {
    if (own.edits.line !== undefined || own.edits.pattern) throw error;
    return errorMessage(error);
  }
}

function bestOf(forms: FindingForm[], own: Case): [FindingForm, Fix] {
  const { habit, cause, wayOut } = own.finding;
  const fails = habit && habit.kind !== "omission" && !habit.isRefused;
  const reasons = [
    fails && !cause && "No line is known to cause it.",
    fails && !cause && !wayOut && "The sessions show no way out, so add one if you know it.",
  ];
  for (const form of forms) {
    if (form === "pitfall" && !own.around.pitfalls.isLoaded) continue;
    const fix = attemptFix(form, own);
    if (typeof fix === "string") {
      if (form === forms.at(-1)) throw new Error(fix);
      reasons.push(`A ${FORM_NAMES[form]} is not drafted. ${fix}`);
      continue;
    }
    if (own.edits.line !== undefined && fix.line === undefined) continue;
    const reason = own.edits.pattern ? undefined : objection(form, fix, own);
    if (reason === undefined) return [form, { ...fix, why: [...reasons, fix.why].filter(Boolean).join(" ") }];
    reasons.push(reason);
  }
  throw new Error(`This fix takes judgement. reins learn ${own.finding.id} --prompt prints a brief for your agent.`);
}

/** Throws what stands in its way. */
export function fixFrom(finding: Finding, given: LessonEdits, around: Workplace): Lesson {
  const edits = checkedEdits(given, FINDING_FORMS, around.mask);
  const { habit, progress } = finding;
  // A second fix would hide whether the first one helps.
  if (progress?.state === "changed" && !edits.form)
    throw new Error("It has been changed, and awaits later sessions. To add another fix, choose its form with --as.");
  const isOfCalls = habit && habit.kind !== "omission" && habit.kind !== "hook";
  const attempts = isOfCalls ? tried({ finding, around }, habitProbe(habit, around.load)) : undefined;
  const words = wordingFor(finding, edits, attempts !== undefined && workedIn(attempts) > 0);
  const own = { finding, edits, words, around, attempts };
  const forms = formsFor(own);
  const [form, { changes, trial, ...fix }] = edits.form ? [edits.form, FIXES[edits.form](own)] : bestOf(forms, own);
  if (edits.line !== undefined && fix.line === undefined) throw new Error(`A ${FORM_NAMES[form]} has no line to edit.`);
  const entry = needsEntry(form, edits)
    ? FIXES.pitfall({ ...own, edits: { ...edits, pattern: undefined } }).changes
    : [];
  const [first, ...also] = [...changes, ...entry]
    .map((change) => ({ ...change, after: maskAdditions(change.before, change.after) }))
    .filter(({ before, after }) => before !== after);
  if (!first) throw new Error("This fix is there already.");
  const { symptom, cause, rightWay } = words;
  const shown = ({ excerpt, session }: TrialHit): string =>
    around.mask(excerpt, session).replaceAll(`${withSlashes(around.pathOf("."))}/`, "");
  return {
    form,
    forms,
    symptom,
    cause,
    rightWay,
    ...fix,
    ...first,
    also,
    trial: { ...trial, hits: trial.hits.map((hit) => ({ ...hit, excerpt: shown(hit) })) },
    digest: digest(JSON.stringify([first, also])),
  };
}
