// What `reins learn` and its button exchange. All of it is plain JSON.

import type { Finding } from "../../../model/health";
import type { TriggerKind } from "../triggers";

/** In order of preference: mechanism before text. */
export const FORMS = ["correction", "lint", "permission", "hook", "pitfall", "instruction", "memory"] as const;
export type Form = (typeof FORMS)[number];

export const ALERT_FORMS = ["lint", "permission", "pitfall", "memory"] as const;
export type AlertForm = (typeof ALERT_FORMS)[number];
export const FINDING_FORMS = ["correction", "permission", "hook", "pitfall", "instruction"] as const;
export type FindingForm = (typeof FINDING_FORMS)[number];

/** An alert's id, or a finding's with the folder that was scanned. */
export interface Topic {
  id: string;
  project?: string;
}

export const FORM_NAMES: Record<Form, string> = {
  correction: "corrected line",
  lint: "lint rule",
  permission: "permission rule",
  hook: "hook",
  pitfall: "pitfalls entry",
  instruction: "line of instruction",
  memory: "memory",
};

export interface Words {
  symptom: string;
  cause: string;
  rightWay: string;
}

/** What the user changed. An empty `pattern` takes a pitfall's trigger away. */
export type LessonEdits = Partial<Words> & { form?: Form; pattern?: string; line?: string };

export interface TrialHit {
  session: string;
  round: string;
  /** The round's number in the replay. */
  label: string;
  excerpt: string;
  /** Of a rule or a fix: the call was let run at the time, and did not fail in the way that is to be fixed. */
  ran?: boolean;
}

export interface Trial {
  /** A sentence. */
  summary: string;
  /** Where the lesson has no pattern, the hits are the project's alerts of the same kind, or the finding's examples. */
  basis: "pattern" | "alerts" | "examples";
  times: number;
  sessions: number;
  sessionsTried: number;
  /** Of a fix: how many of the calls worked. Its hits are only a few. */
  worked?: number;
  hits: TrialHit[];
}

export interface FileChange {
  path: string;
  /** Empty where the file is new. */
  before: string;
  after: string;
}

export interface Lesson extends Words, FileChange {
  form: Form;
  /** The forms that need no pattern from the user. */
  forms: Form[];
  why: string;
  /** A regex, a trigger's glob, the start of a command, or permission rules with commas between them. */
  pattern?: string;
  trigger?: TriggerKind;
  /** Of a correction or an instruction: the line as it will be written. */
  line?: string;
  /** The other files that change with it. */
  also?: FileChange[];
  trial: Trial;
  digest: string;
  /** Why it can be looked at, but not written. */
  obstacle?: string;
}

/** The edits that give this very draft again, even if its alert has grown meanwhile. */
export function editsOf({
  form,
  symptom,
  cause,
  rightWay,
  pattern = "",
  trigger,
  line,
  also = [],
}: Lesson): LessonEdits {
  const words = form === "permission" && also.length === 0 ? {} : { symptom, cause, rightWay };
  return { form, ...words, line, pattern: trigger ? `${trigger}:${pattern}` : pattern };
}

/** A permission rule has no room for words, so those that were typed beside it go into a pitfalls entry. */
export function needsEntry(form: Form, { symptom, cause, rightWay }: LessonEdits): boolean {
  return form === "permission" && [symptom, cause, rightWay].some((words) => words?.trim());
}

export function changesOf({ path, before, after, also = [] }: Pick<Lesson, keyof FileChange | "also">): FileChange[] {
  return [{ path, before, after }, ...also];
}

/** Whether there is anything to draft from. The others are for a person, or their agent. */
export function isDraftable({ habit, rules, repair, alert, progress }: Finding): boolean {
  if (progress?.state === "changed") return false;
  return (habit !== undefined && habit.kind !== "hook") || Boolean(rules || alert) || repair?.kind === "replace";
}

export interface Refused {
  problem: string;
}
