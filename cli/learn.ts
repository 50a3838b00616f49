import { once } from "node:events";
import { createInterface } from "node:readline";
import { structuredPatch } from "diff";
import { editsOf, FORM_NAMES, type Form, type Lesson, type LessonEdits } from "../core/lessons/learn/lesson";
import { draftLesson, matchAlerts, writeLesson } from "../db/learn";
import { onlyMatch, openCaughtUp } from "./reading";
import { harmless, type JsonOption, paint, print, printJson, tell } from "./terminal";

type Options = JsonOption & Omit<LessonEdits, "form"> & { as?: Form; yes?: boolean };

function diffLines({ path, before, after }: Lesson): string[] {
  return structuredPatch(path, path, before, after).hunks.flatMap(
    ({ oldStart, oldLines, newStart, newLines, lines }) => [
      paint("dim", `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
      ...lines
        .map((line) => harmless(line.replace(/\r$/, "")))
        .map((line) => (/^[+-]/.test(line) ? paint(line.startsWith("+") ? "green" : "red", line) : line)),
    ],
  );
}

function lessonLines(lesson: Lesson): string[] {
  const { form, forms, why, symptom, cause, rightWay, pattern, trigger, trial, path, before } = lesson;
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
      harmless(`  session ${session.slice(0, 8)}, round ${label}  ${excerpt}${ran ? "  (it ran)" : ""}`),
    ),
    "",
    paint("bold", harmless(before === "" ? `${path} (new)` : path)),
    ...diffLines(lesson),
  ];
}

async function confirmed(): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  prompt.setPrompt("Write it? [y/N] ");
  prompt.prompt();
  const [answer = ""] = await Promise.race([once(prompt, "line"), once(prompt, "close")]);
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function learn(prefix: string, { json, yes, as, ...words }: Options): Promise<void> {
  const store = openCaughtUp();
  const id = onlyMatch("alert", prefix, (start) => matchAlerts(store, start), "reins alerts lists them.");
  const lesson = draftLesson(store, id, { ...words, form: as });
  if ("problem" in lesson) throw new Error(lesson.problem);
  if (!json) print(lessonLines(lesson));

  const canAsk = !json && !lesson.obstacle && process.stdin.isTTY && process.stdout.isTTY;
  const result =
    yes || (canAsk && (await confirmed())) ? writeLesson(store, id, editsOf(lesson), lesson.digest) : undefined;
  if (json) printJson({ ...lesson, written: result !== undefined && !("problem" in result) });
  if (result && "problem" in result) throw new Error(`Nothing was written. ${result.problem}`);
  if (result) tell(`Wrote ${lesson.path}.`);
  else tell(`Nothing was written. ${lesson.obstacle ?? (canAsk ? "" : "Add --yes to write it.")}`.trim());
}
