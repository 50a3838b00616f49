// What `reins learn` and its button exchange. All of it is plain JSON.

import type { TriggerKind } from "../triggers";

/** In order of preference: mechanism before text. */
export const FORMS = ["lint", "permission", "pitfall", "memory"] as const;
export type Form = (typeof FORMS)[number];

export const FORM_NAMES: Record<Form, string> = {
  lint: "lint rule",
  permission: "permission rule",
  pitfall: "pitfalls entry",
  memory: "memory",
};

export interface Words {
  symptom: string;
  cause: string;
  rightWay: string;
}

/** What the user changed. An empty `pattern` takes a pitfall's trigger away. */
export type LessonEdits = Partial<Words> & { form?: Form; pattern?: string };

export interface TrialHit {
  session: string;
  round: string;
  /** The round's number in the replay. */
  label: string;
  excerpt: string;
  /** Of a permission rule: the call was let run at the time. */
  ran?: boolean;
}

export interface Trial {
  /** A sentence. */
  summary: string;
  /** Where the lesson has no pattern, the hits are the project's alerts of the same kind. */
  basis: "pattern" | "alerts";
  times: number;
  sessions: number;
  sessionsTried: number;
  hits: TrialHit[];
}

export interface Lesson extends Words {
  form: Form;
  /** The forms that need no pattern from the user. */
  forms: Form[];
  why: string;
  /** A regex, a trigger's glob, or permission rules with commas between them. */
  pattern?: string;
  trigger?: TriggerKind;
  path: string;
  /** Empty where the file is new. */
  before: string;
  after: string;
  trial: Trial;
  digest: string;
  /** Why it can be looked at, but not written. */
  obstacle?: string;
}

/** The edits that give this very draft again, even if its alert has grown meanwhile. */
export function editsOf({ form, symptom, cause, rightWay, pattern = "", trigger }: Lesson): LessonEdits {
  return { form, symptom, cause, rightWay, pattern: trigger ? `${trigger}:${pattern}` : pattern };
}

export interface Refused {
  problem: string;
}
