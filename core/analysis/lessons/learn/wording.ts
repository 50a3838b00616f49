// The words of a lesson, from its alert alone.

import { ALSO } from "../../../model/alerts";
import { relativeTo } from "../../../util/format";
import { withSlashes } from "../../../util/recorded-paths";
import { type Incident, quotable } from "./incident";
import type { LessonEdits, Words } from "./lesson";
import { type Language, STANDARD_LESSONS } from "./standard-lessons";

export type Wording = Words & { title: string };

export const MAX_WORDS_CHARS = 2000;
const EVIDENCE_CHARS = 160;
const SUBJECT_CHARS = 60;

export function languageOf(file: string): Language {
  const count = (letters: RegExp): number => file.match(letters)?.length ?? 0;
  // Code and keys are in Latin letters even in a Chinese file.
  return count(/\p{Script=Han}/gu) * 10 > count(/[a-z]/gi) ? "zh" : "en";
}

/** `sign` is what it would be recognised by, if that is known. */
export function wordingOf(incident: Incident, language: Language, edits: LessonEdits, sign?: string): Wording {
  const { alert, project, culprit } = incident;
  const { kind, message, advice, evidence, source, known } = alert;
  const short = (text: string, limit: number): string =>
    quotable(text.replaceAll(`${project}/`, "").replaceAll(`${project}\\`, ""), limit);
  const shown = evidence.map(({ label, text }) => ({ label, text: short(text, EVIDENCE_CHARS) }));
  const news = shown.findLast(({ label, text }) => label !== ALSO && text !== "" && !message.includes(text));
  const place = source?.hook ?? (source?.path && withSlashes(relativeTo(project, source.path)));
  const [name = kind.replaceAll("-", " "), cause, rightWay] = STANDARD_LESSONS[kind]?.[language] ?? [];
  const subject = known?.name ?? sign ?? place ?? culprit?.target ?? shown[0]?.text;
  const drafted: Words = {
    symptom: news ? `${message} ${news.label}: “${news.text}”` : message,
    cause: cause ?? (place ? `It comes from ${place}.` : "Not yet known."),
    rightWay: rightWay ?? advice,
  };
  const word = (field: keyof Words): string => short(edits[field]?.trim() || drafted[field], MAX_WORDS_CHARS);
  return {
    title: subject ? `${name}${language === "zh" ? "：" : ": "}${short(subject, SUBJECT_CHARS)}` : name,
    symptom: word("symptom"),
    cause: word("cause"),
    rightWay: word("rightWay"),
  };
}

/** Text that stays text in Markdown: no link, HTML, comment or `@` import. Plain code spans are kept. */
export function markdownText(text: string): string {
  const marks = /(?<!`)`[^`|]{1,200}`(?!`)|[\\`*[\]<>|~]|&(?=#?\w{1,32};)|#$|(?<![\p{L}\p{N}])[_@]|_(?![\p{L}\p{N}])/gu;
  return text.replace(marks, (mark) => (mark.length > 1 ? mark : `\\${mark}`));
}
