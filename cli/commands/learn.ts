import { draftLesson, writeLesson } from "../../collector/actions/learn";
import { findingIn } from "../../collector/actions/learn/finding";
import { topicsFor } from "../../collector/actions/learn/topics";
import { promptOf } from "../../core/analysis/health/formats/prompt";
import {
  changesOf,
  editsOf,
  type FileChange,
  FORM_NAMES,
  type Form,
  type Lesson,
  type LessonEdits,
  type Topic,
} from "../../core/analysis/lessons/learn/lesson";
import { shortId } from "../../core/util/format";
import { maskFile } from "../../core/util/secrets/files";
import { maskSettings } from "../../core/util/secrets/settings";
import type { Store } from "../../db/store/connection";
import { projectOnRecord } from "../input/project-folder";
import { onlyMatch, openCaughtUp } from "../input/reading";
import { canAsk, changeLines, confirmed } from "../output/changes";
import { harmless, type JsonOption, paint, print, printJson, tell, UsageError } from "../output/terminal";

type Options = JsonOption &
  Omit<LessonEdits, "form"> & { as?: Form; yes?: boolean; prompt?: boolean; project?: string };

function lessonLines(lesson: Lesson): string[] {
  const { form, forms, why, pattern, trigger, trial } = lesson;
  const { symptom, cause, rightWay } = editsOf(lesson);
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
      harmless(`  session ${shortId(session)}${label && `, round ${label}`}  ${excerpt}${ran ? "  (it ran)" : ""}`),
    ),
    "",
    ...changesOf(lesson).flatMap(changeLines),
  ];
}

function onlyTopic(store: Store, prefix: string, folder: string): Topic {
  const topics = new Map<string, Topic>();
  const match = (start: string): string[] => {
    for (const topic of topicsFor(store, start, folder))
      topics.set(topic.project ? `${topic.id} (--project ${topic.project})` : topic.id, topic);
    return [...topics.keys()];
  };
  const name = onlyMatch("alert or finding", prefix, match, "reins alerts and reins gc list them.");
  return topics.get(name) ?? { id: name };
}

/** What is printed may end up in a log or with a model. */
function masked({ path, before, after }: FileChange): FileChange {
  const mask = path.endsWith(".json") ? maskSettings : maskFile;
  return { path, before: mask(before), after: mask(after) };
}

function printable(lesson: Lesson, { project }: Topic): Lesson {
  const { also, line } = lesson;
  return project ? { ...lesson, ...masked(lesson), also: also?.map(masked), line: line && maskFile(line) } : lesson;
}

export async function learn(
  prefix: string,
  { json, yes, as, prompt, project = ".", ...words }: Options,
): Promise<void> {
  const folder = await projectOnRecord(project);
  const store = await openCaughtUp();
  const topic = onlyTopic(store, prefix, folder);
  if (prompt) {
    if (!topic.project) throw new UsageError("--prompt takes a finding's id. reins gc lists them.");
    const text = promptOf(findingIn(store, topic.project, topic.id));
    return json ? printJson({ prompt: text }) : print([text]);
  }
  const lesson = draftLesson(store, topic, { ...words, form: as });
  if ("problem" in lesson) throw new Error(lesson.problem);
  if (!json) print(lessonLines(lesson));

  const asks = !json && !lesson.obstacle && canAsk();
  const result =
    yes || (asks && (await confirmed("Write it?")))
      ? writeLesson(store, topic, editsOf(lesson), lesson.digest)
      : undefined;
  if (json) printJson({ ...printable(lesson, topic), written: result !== undefined && !("problem" in result) });
  if (result && "problem" in result) throw new Error(`Nothing was written. ${result.problem}`);
  if (result) for (const { path } of changesOf(lesson)) tell(`Wrote ${path}.`);
  else tell(`Nothing was written. ${lesson.obstacle ?? (asks ? "" : "Add --yes to write it.")}`.trim());
}
