// Drafts a lesson from an alert, in the strongest form that truly fits. No model is asked.

import type { Alert } from "../../../model/alerts";
import type { LoadFact } from "../../../model/facts";
import type { LessonHome } from "../../../model/interfaces/lesson-home";
import type { Session } from "../../../model/session";
import type { MaskedContexts } from "../../../session/context/masked-contexts";
import { digest } from "../../../util/digest";
import { maskAdditions } from "../../../util/secrets/files";
import { errorMessage } from "../../../util/text";
import { checkedEdits } from "./edits";
import { type Incident, incidentOf } from "./incident";
import { ALERT_FORMS, type AlertForm, changesOf, type Lesson, type LessonEdits, needsEntry } from "./lesson";
import { PROPOSALS } from "./proposals";
import { lintSign, offLimits, triggerSign } from "./signs";
import { type Probe, runTrial } from "./trial";

/** The world outside, as far as a draft needs it. */
export interface Surroundings {
  project: string;
  home: LessonHome;
  /** A draft is tried on the records as they are. */
  load: LoadFact;
  /** The project's recorded sessions. */
  history(): Iterable<Session>;
  /** The file that a lesson of this form goes into. Undefined where the harness has no such form. */
  placeOf(form: AlertForm): { path: string; exists: boolean } | undefined;
  read(path: string): string;
}

/** Each form that fits, with why it would be chosen, the best first. */
function choices(incident: Incident, { home, placeOf }: Surroundings): [AlertForm, string][] {
  const { kind, known } = incident.alert;
  const isLinked = kind === "lint-rule";
  const hasTrigger = triggerSign(incident) !== undefined;
  const noRule = known ? "It is written down, and came back all the same." : "No lint or permission rule fits it.";
  const entry = isLinked
    ? "The lint rule exists. An entry that names it explains the rule before it is broken."
    : hasTrigger
      ? `${noRule} An entry's trigger lets Reins tell you when it comes back.`
      : `${noRule} The project keeps its pitfalls in a file, though nothing in this one makes a trigger.`;
  const texts: [AlertForm, string | false][] = [
    ["pitfall", kind !== "known-pitfall" && entry],
    [
      "memory",
      `${noRule} A memory is sent at the start of every session${known ? "" : ", and nothing in this one makes a trigger"}.`,
    ],
  ];
  const all: [AlertForm, string | false][] = [
    [
      "lint",
      lintSign(incident) !== undefined &&
        "The mistake shows in one line of code, so a pattern can catch it each time. Reins applies the rule; to stop the agent, a hook must run a linter with it.",
    ],
    [
      "permission",
      Boolean(home.denials?.spell(offLimits(incident))) &&
        "The action was refused and is not everyday work. A deny rule is enforced by the client, without asking anyone.",
    ],
    // A new file of pitfalls is not loaded, so without a trigger nobody would ever meet the entry.
    ...(hasTrigger || isLinked || placeOf("pitfall")?.exists ? texts : texts.toReversed()),
  ];
  return all.flatMap(([form, why]): [AlertForm, string][] => (why && placeOf(form) ? [[form, why]] : []));
}

function alertsLike({ kind }: Alert): Probe {
  return ({ alerts }) =>
    alerts.filter((own) => own.kind === kind).map(({ id, round, message }) => ({ id, round, excerpt: message }));
}

function draftAs(
  form: AlertForm,
  incident: Incident,
  masked: MaskedContexts,
  edits: LessonEdits,
  around: Surroundings,
): Omit<Lesson, "forms" | "why"> {
  const [{ home, load }, { session, masker }] = [around, masked];
  const path = around.placeOf(form)?.path;
  if (path === undefined) throw new Error(`A lesson from this session cannot be kept as "${form}".`);
  const entries = needsEntry(form, edits)
    ? [draftAs("pitfall", incident, masked, { ...edits, pattern: undefined }, around)]
    : [];
  const also = entries.flatMap(changesOf);
  try {
    const before = around.read(path);
    const {
      words,
      probe,
      after: drafted,
      ...proposal
    } = PROPOSALS[form]({ incident, session, edits, home, load, path, before });
    const after = maskAdditions(before, drafted);
    const { symptom, cause, rightWay } = words;
    const trial = runTrial(around.history(), probe ? "pattern" : "alerts", probe ?? alertsLike(incident.alert));
    return {
      form,
      symptom,
      cause,
      rightWay,
      path,
      before,
      after,
      ...proposal,
      ...(also.length > 0 && { also }),
      trial: { ...trial, hits: trial.hits.map((hit) => ({ ...hit, excerpt: masker.maskText(hit.excerpt) })) },
      digest: digest(JSON.stringify([path, before, after, also])),
    };
  } catch (error) {
    throw new Error(`${path}: ${errorMessage(error)}`);
  }
}

/** Throws what stands in its way. */
export function lessonFrom(alert: Alert, masked: MaskedContexts, given: LessonEdits, around: Surroundings): Lesson {
  const { session, masker } = masked;
  const edits = checkedEdits(given, ALERT_FORMS, (text) => masker.maskText(text));
  const incident = incidentOf(masker.maskData(alert), masked, around.project);
  const fitting = choices(incident, around);
  const forms = ALERT_FORMS.filter((form) => fitting.some(([own]) => own === form));
  const draft = (form: AlertForm, why: string): Lesson => ({
    ...draftAs(form, incident, masked, edits, around),
    forms,
    why,
  });
  const [best, next] = fitting.filter(([form]) => !edits.pattern || form !== "memory");
  if (edits.form) return draft(edits.form, edits.form === best?.[0] ? best[1] : "You chose this form.");
  if (!best) throw new Error("This lesson is written down already, and there is no other form for it.");
  const lesson = draft(...best);
  // What the agent has been let do in other sessions is ordinary work here.
  const wasAllowed = lesson.trial.hits.some((hit) => hit.ran && hit.session !== session.id);
  if (lesson.form !== "permission" || !wasAllowed || !next || edits.pattern) return lesson;
  return draft(
    next[0],
    "A deny rule would also have blocked calls that were allowed in other sessions, so it is kept as text.",
  );
}
