// Shows what an experiment would leave out and cost, and runs it once the user has seen that.

import { Info } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import {
  DEFAULT_SAMPLES,
  isSearch,
  likelyExpectation,
  type ProveAnswer,
  type Question,
} from "@/core/analysis/prove/vocabulary";
import type { ToolCall } from "@/core/model/vocabulary";
import { formatDate, plural } from "@/core/util/format";
import { afterPause, TYPING_PAUSE_MS } from "../hooks/after-pause";
import { Button } from "../ui/button";
import { CommandLine } from "../ui/command-line";
import { Fold } from "../ui/fold";
import { Section } from "../ui/section";
import type { AskProve } from "./asking";
import { LineList } from "./line-list";
import { Outcome } from "./outcome";
import { type Form, QuestionForm, questionOf } from "./question-form";

export interface Suspect {
  round: string;
  without: string;
  /** What is to be explained. */
  call?: ToolCall;
}

function PlanView({ plan }: { plan: NonNullable<ProveAnswer["plan"]> }): ReactNode {
  return (
    <>
      {plan.lines.length > 0 && (
        <Section title={`${plural(plan.lines.length, "line")} will differ`}>
          <LineList lines={plan.lines} project={plan.project} />
        </Section>
      )}
      {plan.notes.map((note) => (
        <p key={note} className="flex gap-1.5 text-soft text-xs">
          <Info size={12} className="mt-0.5 shrink-0" />
          {note}
        </p>
      ))}
      {plan.doubt && (
        <p className="text-warn">
          {plan.doubt} Run this only if your key and this conversation may go to {plan.upstream}.
        </p>
      )}
      {plan.obstacle && (
        <>
          <p className="text-warn">{plan.obstacle} Start Reins with it, or run this with it:</p>
          <CommandLine command={plan.command} />
        </>
      )}
    </>
  );
}

/** The plan for a question, which sends nothing. Until it is there, that of the question before. */
function useDraft(ask: AskProve, question: Question): ProveAnswer & { isCurrent: boolean } {
  const [draft, setDraft] = useState<ProveAnswer & { question?: Question }>({});
  useEffect(() => {
    const update = (signal: AbortSignal): void => ask(question, (answer) => setDraft({ ...answer, question }), signal);
    return afterPause(TYPING_PAUSE_MS, update);
  }, [ask, question]);
  return { ...draft, isCurrent: draft.question === question };
}

function Earlier({ experiments }: { experiments: NonNullable<ProveAnswer["earlier"]> }): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border">
      <Fold head={<span className="text-soft">{plural(experiments.length, "earlier experiment")} on this round</span>}>
        {() =>
          experiments.map(({ id, at, answer, question }) => (
            <p key={id} className="px-3 py-1.5 wrap-anywhere">
              {answer}{" "}
              <span className="text-faint text-xs">
                /{question.expect}/ · {formatDate(at)}
              </span>
            </p>
          ))
        }
      </Fold>
    </div>
  );
}

interface ProveDialogProps {
  suspect: Suspect;
  ask: AskProve;
  onClose(): void;
}

export function ProveDialog({ suspect: { round, without, call }, ask, onClose }: ProveDialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const sampling = useRef<AbortController>(undefined);
  const [form, setForm] = useState<Form>({
    round,
    without,
    expect: call ? likelyExpectation(call) : "",
    change: "remove",
    replace: "",
    samples: `${DEFAULT_SAMPLES}`,
    maxUsd: "",
  });
  const question = useMemo(() => questionOf(form), [form]);
  const { plan, rounds, earlier = [], problem, isCurrent } = useDraft(ask, question);
  const [run, setRun] = useState<ProveAnswer>();
  useEffect(() => {
    dialog.current?.showModal();
    return () => sampling.current?.abort();
  }, []);

  const isRunning = run !== undefined && !run.result && !run.problem;
  const experiment = run?.result ?? run?.soFar;
  const edit = (changed: Partial<Form>): void => {
    setForm({ ...form, ...changed });
    setRun(undefined);
  };
  const start = (): void => {
    sampling.current = new AbortController();
    setRun({});
    ask({ ...question, digest: plan?.digest }, setRun, sampling.current.signal);
  };
  const stop = (): void => ask({ ...question, stop: true }, () => undefined);
  const sending = plan && `Send ${isSearch(question) ? "about " : ""}${plural(plan.calls, "call")}`;
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Experiment" className="dialog pb-0">
      <div>
        <h2 className="font-semibold text-sm">Would the model have done it anyway?</h2>
        <p className="text-soft">Reins sends a round's request again, as it was and changed. No tool is run.</p>
      </div>
      <fieldset disabled={isRunning} className="min-w-0 space-y-2">
        <QuestionForm form={form} rounds={rounds} onChange={edit} />
      </fieldset>
      {plan && !experiment && <PlanView plan={plan} />}
      {experiment && <Outcome experiment={experiment} project={plan?.project ?? null} isDone={!isRunning} />}
      {earlier.length > 0 && <Earlier experiments={earlier} />}
      <div className="sticky bottom-0 -mx-5 flex items-center gap-2 border-t bg-page px-5 py-3">
        <output className="min-w-0 flex-1 pr-3 wrap-anywhere">
          <span className={form.expect ? "text-bad" : "text-soft"}>{run?.problem ?? problem}</span> {plan?.estimate}{" "}
          {plan?.upstream && <span className="text-soft">They go to {plan.upstream}, with your key.</span>}
        </output>
        <Button onClick={() => dialog.current?.close()}>Close</Button>
        {isRunning ? (
          <Button key="stop" onClick={stop}>
            Stop
          </Button>
        ) : (
          <Button
            disabled={!plan || plan.obstacle !== undefined || !isCurrent}
            onClick={start}
            className={`control shrink-0 ${run ? "" : "primary"}`}
          >
            {run ? "Send again" : (sending ?? "Send")}
          </Button>
        )}
      </div>
    </dialog>
  );
}
