// Drafts the lesson of an alert or the fix for a finding, and writes it.

import { accessSync, constants, existsSync } from "node:fs";
import type { Lesson, LessonEdits, Refused, Topic } from "../../../core/analysis/lessons/learn/lesson";
import { errorMessage } from "../../../core/util/text";
import type { Store } from "../../../db/store/connection";
import { replaceFile } from "../../system/user-files";
import { prepareLesson } from "./alert";
import { findingIn, prepareFix } from "./finding";
import { landed, type Prepared } from "./prepared";

function prepare(store: Store, { id, project }: Topic, edits: LessonEdits): Prepared {
  if (project === undefined) return prepareLesson(store, id, edits);
  const finding = findingIn(store, project, id);
  return finding.alert ? prepareLesson(store, finding.alert, edits) : prepareFix(store, project, finding, edits);
}

function orRefused<Result>(work: () => Result): Result | Refused {
  try {
    return work();
  } catch (error) {
    return { problem: errorMessage(error) };
  }
}

export function draftLesson(store: Store, topic: Topic, edits: LessonEdits = {}): Lesson | Refused {
  return orRefused(() => {
    const prepared = prepare(store, topic, edits);
    const changes = orRefused(() => landed(prepared));
    return "problem" in changes ? { ...prepared.lesson, obstacle: changes.problem } : prepared.lesson;
  });
}

/** Drafts it again, and writes it only if that gives the very change whose `digest` the user confirmed. */
export function writeLesson(store: Store, topic: Topic, edits: LessonEdits, digest: string): Lesson | Refused {
  return orRefused(() => {
    const prepared = prepare(store, topic, edits);
    const { lesson } = prepared;
    if (lesson.digest !== digest)
      throw new Error(`${lesson.path} or the evidence has changed since the draft. Draft it again.`);
    const changes = landed(prepared);
    // Half of a fix is none.
    for (const { path } of changes) if (existsSync(path)) accessSync(path, constants.W_OK);
    for (const { path, before, after } of changes) replaceFile(path, before, after);
    return lesson;
  });
}
