// What the user changed in a draft. It may come from a web page.

import { MASK } from "../../../util/masked-text";
import type { Form, LessonEdits } from "./lesson";
import { MAX_WORDS_CHARS } from "./wording";

export type Checked<Own extends Form> = Omit<LessonEdits, "form"> & { form?: Own };

/** Masked, but for `line`, which may hold what the user's own file does. */
export function checkedEdits<Own extends Form>(
  edits: LessonEdits,
  forms: readonly Own[],
  mask: (text: string) => string,
): Checked<Own> {
  const form = forms.find((own) => own === edits.form);
  if (edits.form !== undefined && !form) throw new Error(`The form of this one is one of ${forms.join(", ")}.`);
  const [symptom, cause, rightWay, pattern] = [edits.symptom, edits.cause, edits.rightWay, edits.pattern].map(
    (text) => {
      if (text !== undefined && text.length > MAX_WORDS_CHARS)
        throw new Error(`Each part of a lesson is a text of at most ${MAX_WORDS_CHARS} characters.`);
      return text && mask(text);
    },
  );
  if (pattern?.includes(MASK))
    throw new Error("The pattern holds what looks like a secret. Put a wildcard in its place.");
  return { form, symptom, cause, rightWay, pattern, line: edits.line };
}
