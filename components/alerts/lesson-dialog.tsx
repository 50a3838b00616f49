// Drafts the lesson of an alert or the fix for a finding, tries it on history, and writes it once the user has seen the change.

import { type ReactNode, useEffect, useRef, useState } from "react";
import {
  ALERT_FORMS,
  changesOf,
  editsOf,
  FORM_NAMES,
  type Form,
  type Lesson,
  type LessonEdits,
  type Refused,
  type Topic,
} from "@/core/analysis/lessons/learn/lesson";
import type { Finding } from "@/core/model/health";
import { sessionPath } from "@/core/model/paths";
import { relativeTo, shortId } from "@/core/util/format";
import { errorMessage } from "@/core/util/text";
import { afterPause, TYPING_PAUSE_MS } from "../hooks/after-pause";
import { Diff } from "../text/diff";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Badge } from "../ui/status";
import { Ticked } from "../ui/ticked";
import { useAlertActions } from "./actions";

type Field = Exclude<keyof LessonEdits, "form">;

const LABELS: Record<Field, string> = {
  symptom: "Symptom",
  cause: "Cause",
  rightWay: "Right way",
  pattern: "Pattern",
  line: "Line",
};
const WORDS: Field[] = ["symptom", "cause", "rightWay"];
/** Those that are written in each form. */
const FIELDS: Record<Form, Field[]> = {
  correction: ["line"],
  lint: [...WORDS, "pattern"],
  permission: ["pattern"],
  hook: ["pattern", "rightWay"],
  pitfall: [...WORDS, "pattern"],
  instruction: ["line"],
  memory: WORDS,
};

const refusal = (error: unknown): Refused => ({ problem: errorMessage(error) });

interface PreviewProps {
  lesson: Lesson;
  project: string | null;
}

function Preview({ lesson, project }: PreviewProps): ReactNode {
  const { trial } = lesson;
  return (
    <>
      <Section title={trial.summary}>
        <div className="max-h-32 overflow-y-auto">
          {trial.hits.map(({ session, round, label, excerpt, ran }, index) => (
            <Link
              key={index}
              href={sessionPath(session, { round })}
              target="_blank"
              className="flex items-center gap-2 px-3 py-1 hover:bg-hover"
            >
              <span className="shrink-0 text-faint text-xs">
                {shortId(session)}
                {label && `, round ${label}`}
              </span>
              <span className="min-w-0 flex-1 truncate font-mono text-xs">{excerpt}</span>
              {ran && <Badge tone="warn">it ran</Badge>}
            </Link>
          ))}
        </div>
      </Section>
      {changesOf(lesson).map(({ path, before, after }) => (
        <Section key={path} title={`${relativeTo(project, path)}${before === "" ? " (new)" : ""}`}>
          <Diff before={before} after={after} path={path} foldsUnchanged />
        </Section>
      ))}
    </>
  );
}

interface LessonDialogProps {
  topic: Topic;
  finding?: Finding;
  project: string | null;
  /** Buttons that stand beside Cancel. */
  otherWays?: ReactNode;
  onClose(): void;
}

export function LessonDialog({ topic, finding, project, otherWays, onClose }: LessonDialogProps): ReactNode {
  const { id, project: scanned } = topic;
  const { learn } = useAlertActions();
  const dialog = useRef<HTMLDialogElement>(null);
  const [edits, setEdits] = useState<LessonEdits>({});
  const [drafted, setDrafted] = useState<{ edits: LessonEdits; lesson?: Lesson; problem?: string; isRefused?: true }>();
  const [isWritten, setWritten] = useState(false);
  useEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    const draft = async (signal: AbortSignal): Promise<void> => {
      const result = await learn({ id, project: scanned }, edits).catch(refusal);
      if (!signal.aborted)
        setDrafted((last) =>
          "problem" in result ? { lesson: last?.lesson, edits, ...result } : { edits, lesson: result },
        );
    };
    return afterPause(TYPING_PAUSE_MS, draft);
  }, [learn, id, scanned, edits]);

  const { lesson, problem } = drafted ?? {};
  const form = edits.form ?? lesson?.form;
  const obstacle = problem ?? lesson?.obstacle;
  const suggested = lesson && { ...editsOf(lesson), ...(lesson.form !== form && { pattern: "", line: "" }) };
  const forms = finding && !finding.alert ? (lesson?.forms ?? []) : ALERT_FORMS;
  const fields = [
    ...(form === "permission" ? WORDS.filter((name) => name in edits) : []),
    ...(form ? FIELDS[form] : []),
  ];
  const write = async (confirmed: Lesson): Promise<void> => {
    const result = await learn(topic, editsOf(confirmed), confirmed.digest).catch(refusal);
    if ("problem" in result) setDrafted({ edits, lesson, ...result, isRefused: true });
    else setWritten(true);
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={finding ? "Fix" : "Lesson"} className="dialog">
      {finding && (
        <p className="font-medium text-sm wrap-anywhere">
          <Ticked text={finding.message} />
        </p>
      )}
      <fieldset disabled={isWritten} className="min-w-0 space-y-3">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="mr-1 font-semibold text-sm">{finding ? "Fix it with a" : "Keep this lesson as a"}</h2>
          {forms.map((name) => (
            <Button
              key={name}
              aria-pressed={name === form}
              onClick={() => setEdits({ ...edits, form: name, pattern: undefined, line: undefined })}
            >
              {FORM_NAMES[name]}
            </Button>
          ))}
        </div>
        <p className="text-soft">{drafted ? !problem && lesson?.why : "Drafting…"}</p>
        {fields.map((name) => (
          <label key={name} className="grid grid-cols-[5rem_minmax(0,1fr)] items-baseline gap-2">
            <span className="text-faint text-xs">{LABELS[name]}</span>
            <textarea
              value={edits[name] ?? suggested?.[name] ?? ""}
              onChange={({ target }) => setEdits({ ...edits, form, [name]: target.value })}
              className={`field-sizing-content resize-none rounded-md border bg-panel px-2 py-1 ${name === "pattern" || name === "line" ? "font-mono text-xs" : ""}`}
            />
          </label>
        ))}
      </fieldset>
      {lesson && !problem && <Preview lesson={lesson} project={project} />}
      <div className="dialog-foot">
        <output className={`min-w-0 flex-1 wrap-anywhere ${isWritten ? "text-good" : "text-bad"}`}>
          {isWritten ? `Written.${finding?.progress ? " Later sessions will show whether it helped." : ""}` : obstacle}
        </output>
        {drafted?.isRefused && <Button onClick={() => setEdits({ ...edits })}>Draft it again</Button>}
        {!isWritten && otherWays}
        <Button onClick={() => dialog.current?.close()}>{isWritten ? "Close" : "Cancel"}</Button>
        {!isWritten && (
          <Button
            disabled={!lesson || obstacle !== undefined || drafted?.edits !== edits}
            onClick={() => lesson && write(lesson)}
            className="control primary"
          >
            Write it
          </Button>
        )}
      </div>
    </dialog>
  );
}
