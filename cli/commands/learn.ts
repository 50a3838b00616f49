import { draftLesson, matchAlerts, writeLesson } from "../../collector/actions/learn";
import {
  editsOf,
  FORM_NAMES,
  type Form,
  type Lesson,
  type LessonEdits,
} from "../../core/analysis/lessons/learn/lesson";
import { shortId } from "../../core/util/format";
import { onlyMatch, openCaughtUp } from "../input/reading";
import { canAsk, changeLines, confirmed } from "../output/changes";
import { harmless, type JsonOption, paint, print, printJson, tell } from "../output/terminal";

type Options = JsonOption & Omit<LessonEdits, "form"> & { as?: Form; yes?: boolean };

function lessonLines(lesson: Lesson): string[] {
  const { form, forms, why, symptom, cause, rightWay, pattern, trigger, trial } = lesson;
  const others = forms.filter((other) => other !== form).map((other) => `--as ${other}`);
  const fields = {
    Symptom: symptom,
    Cause: cause,
    "Right way": rightWay,
    Pattern: trigger ? `${trigger}: ${pattern}` : pattern,
  };
  return [
    `${paint("bold", `As a ${FORM_NAMES[form]}.`)} ${why}${others.length > 0 ? ` (Or ${others.join(", ")}.)` : ""}`,
    "",
    ...Object.entries(fields).flatMap(([name, text]) =>
      text ? `  ${paint("dim", name.padEnd(10))} ${harmless(text)}` : [],
    ),
    "",
    paint("bold", trial.summary),
    ...trial.hits.map(({ session, label, excerpt, ran }) =>
      harmless(`  session ${shortId(session)}, round ${label}  ${excerpt}${ran ? "  (it ran)" : ""}`),
    ),
    "",
    ...changeLines(lesson),
  ];
}

export async function learn(prefix: string, { json, yes, as, ...words }: Options): Promise<void> {
  const store = openCaughtUp();
  const id = onlyMatch("alert", prefix, (start) => matchAlerts(store, start), "reins alerts lists them.");
  const lesson = draftLesson(store, id, { ...words, form: as });
  if ("problem" in lesson) throw new Error(lesson.problem);
  if (!json) print(lessonLines(lesson));

  const asks = !json && !lesson.obstacle && canAsk();
  const result =
    yes || (asks && (await confirmed("Write it?")))
      ? writeLesson(store, id, editsOf(lesson), lesson.digest)
      : undefined;
  if (json) printJson({ ...lesson, written: result !== undefined && !("problem" in result) });
  if (result && "problem" in result) throw new Error(`Nothing was written. ${result.problem}`);
  if (result) tell(`Wrote ${lesson.path}.`);
  else tell(`Nothing was written. ${lesson.obstacle ?? (asks ? "" : "Add --yes to write it.")}`.trim());
}
