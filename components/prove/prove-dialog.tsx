// Shows what an experiment would leave out and cost, and runs it once the user has seen that.

import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import {
  DEFAULT_SAMPLES,
  isSearch,
  likelyExpectation,
  type ProveAnswer,
  type ProveRequest,
} from "@/core/analysis/prove/vocabulary";
import type { ToolCall } from "@/core/model/calls";
import { formatDate, plural } from "@/core/util/format";
import { afterPause, TYPING_PAUSE_MS } from "../hooks/after-pause";
import { Button } from "../ui/button";
import { Fold } from "../ui/fold";
import type { AskProve } from "./asking";
import { Outcome } from "./outcome";
import { PlanView } from "./plan-view";
import { type Form, QuestionForm, questionOf } from "./question-form";

export interface Suspect {
  round: string;
  without: string;
  /**
   * What is to be explained, or undefined for the round's answer. Where it is not given at all, `round` only had the
   * text, and one in which the model acted on it is looked for.
   */
  call?: ToolCall;
}

/** The plan for a question, which sends nothing. Until it is there, that of the question before. */
function useDraft(ask: AskProve, question: ProveRequest): ProveAnswer & { isCurrent: boolean } {
  const [draft, setDraft] = useState<ProveAnswer & { question?: ProveRequest }>({});
  useEffect(() => {
    const update = (signal: AbortSignal): void => ask(question, (answer) => setDraft({ ...answer, question }), signal);
    return afterPause(TYPING_PAUSE_MS, update);
  }, [ask, question]);
  return { ...draft, isCurrent: draft.question === question };
}

function Earlier({ experiments }: { experiments: NonNullable<ProveAnswer["earlier"]> }): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border">
      <Fold
        startsOpen={experiments[0]?.stopped?.reason === "failed"}
        head={<span className="text-soft">{plural(experiments.length, "earlier experiment")} on this round</span>}
      >
        {() =>
          experiments.map(({ id, at, answer, question, stopped }) => (
            <p key={id} className="px-3 py-1.5 wrap-anywhere">
              {answer}{" "}
              {stopped && (
                <span className={stopped.reason === "failed" ? "text-bad" : "text-soft"}>{stopped.message} </span>
              )}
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

function roundNote(occurrence: ProveAnswer["occurrence"], expect: string, hasMoved: boolean): string {
  if (!occurrence)
    return expect
      ? "No recorded response with this text in its window matches."
      : "Reins cannot tell in which round the model acted on this. Choose one, or say what to count.";
  const opening = hasMoved ? "In another of the project's sessions, the model" : "The model";
  return occurrence.times === 1
    ? `${opening} did it in this round alone.`
    : `${opening} did it in ${occurrence.times} rounds. This is the first that had the text.`;
}

export function ProveDialog({ suspect, ask, onClose }: ProveDialogProps): ReactNode {
  const { round, without, call } = suspect;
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
  const [seek, setSeek] = useState(!("call" in suspect));
  const question = useMemo(() => questionOf(form), [form]);
  const request = useMemo(() => ({ ...question, seek }), [question, seek]);
  const draft = useDraft(ask, request);
  const { plan, rounds, occurrence, problem, isCurrent } = draft;
  const [run, setRun] = useState<ProveAnswer>();
  const [accepted, setAccepted] = useState<string>();
  const isAccepted = !plan?.doubt || accepted === plan.upstream;
  const [isRoundChosen, setRoundChosen] = useState(!seek);
  if (isCurrent && occurrence && (occurrence.round !== form.round || occurrence.expect !== form.expect))
    setForm({ ...form, round: occurrence.round, expect: occurrence.expect });
  useEffect(() => {
    dialog.current?.showModal();
    return () => sampling.current?.abort();
  }, []);

  const isRunning = run !== undefined && !run.result && !run.problem;
  const experiment = run?.result ?? run?.soFar;
  const earlier = (run?.earlier ?? draft.earlier ?? []).filter(({ id }) => id !== experiment?.id);
  const edit = (changed: Partial<Form>): void => {
    setForm({ ...form, ...changed });
    if (changed.round) setRoundChosen(true);
    // A field that the user has emptied is not filled in again.
    if (changed.expect !== undefined) setSeek(!isRoundChosen && !changed.round && changed.expect !== "");
    setRun(undefined);
  };
  const start = (): void => {
    sampling.current = new AbortController();
    setRun({ earlier: run?.earlier });
    // What was sampled stays in view if the connection breaks.
    const hear = (answer: ProveAnswer): void =>
      setRun((before) => ({ soFar: before?.soFar, earlier: before?.earlier, ...answer }));
    ask({ ...question, digest: plan?.digest }, hear, sampling.current.signal);
  };
  const stop = (): void => ask({ ...question, stop: true }, () => undefined);
  const sending = plan && `Send ${isSearch(question) ? "about " : ""}${plural(plan.calls, "call")}`;
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Experiment" className="dialog pb-0">
      <div>
        <h2 className="font-semibold text-sm">Would the model have done it anyway?</h2>
        <p className="text-soft">Reins sends a round's request again, as it was and changed. No tool is run.</p>
      </div>
      <fieldset disabled={isRunning} className="min-w-0 space-y-2 [&_:is(input,select,textarea):disabled]:text-faint">
        <QuestionForm
          form={form}
          rounds={rounds}
          roundNote={
            seek && rounds ? roundNote(occurrence, form.expect, !rounds.some(({ id }) => id === round)) : undefined
          }
          onChange={edit}
        />
      </fieldset>
      {plan && !experiment && (
        <PlanView
          plan={plan}
          isAccepted={isAccepted}
          onAccept={(isGiven) => setAccepted(isGiven ? plan.upstream : undefined)}
        />
      )}
      {experiment && (
        <Outcome experiment={experiment} project={plan?.project ?? null} wait={run?.wait} isDone={!isRunning} />
      )}
      {earlier.length > 0 && <Earlier experiments={earlier} />}
      <div className="sticky bottom-0 -mx-5 flex items-center gap-2 border-t bg-page px-5 py-3">
        <output className="min-w-0 flex-1 pr-3 wrap-anywhere">
          <span className={`block ${form.expect ? "text-bad" : "text-soft"}`}>{run?.problem ?? problem}</span>
          {plan?.estimate}
          {plan?.upstream && !plan.obstacle && (
            <span className="block text-soft text-xs">They go to {plan.upstream}, with your key.</span>
          )}
        </output>
        <Button onClick={() => dialog.current?.close()}>Close</Button>
        {isRunning ? (
          <Button key="stop" onClick={stop}>
            Stop
          </Button>
        ) : (
          <Button
            disabled={!plan || plan.obstacle !== undefined || !isCurrent || !isAccepted}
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
