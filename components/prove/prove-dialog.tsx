// Shows what an experiment would leave out and cost, and runs it once the user has seen that.

import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { formatDate, plural } from "@/core/format";
import type { ProveAnswer } from "@/core/prove/requests";
import { DEFAULT_SAMPLES } from "@/core/prove/vocabulary";
import { CommandLine } from "../ui/command-line";
import { Section } from "../ui/section";
import { SourceLabel } from "../ui/source-label";
import type { AskProve } from "./asking";
import { Outcome } from "./outcome";

export interface Suspect {
  round: string;
  without: string;
  /** What the model did, as plain text. */
  did?: string;
}

const FIELDS = [
  ["without", "Leave out", "The lines that hold this text"],
  ["replace", "Or reword", "Optional: a text to put in their place"],
  ["expect", "Count", "A regular expression for the response's text or tool calls"],
] as const;
const TYPING_PAUSE_MS = 300;
const MAX_LINES = 50;
const ROW = "grid grid-cols-[5rem_minmax(0,1fr)] items-baseline gap-2";
const INPUT = "min-w-0 rounded-md border bg-panel px-2 py-1 placeholder:font-sans placeholder:text-faint";

function PlanView({ plan }: { plan: NonNullable<ProveAnswer["plan"]> }): ReactNode {
  return (
    <>
      <Section title={`${plural(plan.lines.length, "line")} will differ`}>
        <div className="max-h-36 overflow-y-auto">
          {plan.lines.slice(0, MAX_LINES).map(({ text, source, label }, index) => (
            <div key={index} className="px-3 py-1.5 text-xs">
              <SourceLabel source={source} label={label} project={plan.project} />
              <span className="code line-clamp-3">{text}</span>
            </div>
          ))}
        </div>
      </Section>
      {plan.notes.map((note) => (
        <p key={note} className="text-warn">
          {note}
        </p>
      ))}
      <p>
        {plan.estimate} <span className="text-soft">They go to {plan.upstream}, with your key. No tool is run.</span>
      </p>
      {plan.obstacle && (
        <>
          <p className="text-warn">{plan.obstacle} Start Reins with it, or run this where it is set:</p>
          <CommandLine command={plan.command} />
        </>
      )}
    </>
  );
}

export function ProveDialog({
  suspect,
  ask,
  onClose,
}: {
  suspect: Suspect;
  ask: AskProve;
  onClose(): void;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const sampling = useRef<AbortController>(undefined);
  const [form, setForm] = useState({
    ...suspect,
    replace: "",
    expect: (suspect.did ?? "")
      .slice(0, 40)
      .replace(/….*/, "")
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
    samples: `${DEFAULT_SAMPLES}`,
    maxUsd: "",
  });
  const question = useMemo(() => {
    const { round, without, replace, expect, samples, maxUsd } = form;
    const limits = { samples: Number(samples), maxUsd: maxUsd === "" ? undefined : Number(maxUsd) };
    return { round, without: [without], withoutSource: [], replace, expect, ...limits };
  }, [form]);
  const [drafted, setDrafted] = useState<ProveAnswer & { question?: typeof question }>({});
  const [run, setRun] = useState<ProveAnswer>();
  useEffect(() => {
    dialog.current?.showModal();
    return () => sampling.current?.abort();
  }, []);
  useEffect(() => {
    const request = new AbortController();
    const draft = (): void => ask(question, (answer) => setDrafted({ ...answer, question }), request.signal);
    const timer = setTimeout(draft, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [ask, question]);

  const { plan, rounds = [], earlier = [] } = drafted;
  const isRunning = run !== undefined && !run.result && !run.problem;
  const experiment = run?.result ?? run?.soFar;
  const field = (name: keyof typeof form) => ({
    value: form[name],
    onChange({ target }: { target: { value: string } }): void {
      setForm({ ...form, [name]: target.value });
      setRun(undefined);
    },
  });
  const start = (): void => {
    sampling.current = new AbortController();
    setRun({});
    ask({ ...question, digest: plan?.digest }, setRun, sampling.current.signal);
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Experiment" className="dialog">
      <h2 className="font-semibold text-sm">Does the model act otherwise without this?</h2>
      <fieldset disabled={isRunning} className="min-w-0 space-y-2">
        <label className={ROW}>
          <span className="text-faint text-xs">Round</span>
          <select {...field("round")} className={INPUT}>
            {!rounds.some(({ id }) => id === form.round) && <option>{form.round}</option>}
            {rounds.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </select>
        </label>
        {FIELDS.map(([name, label, hint]) => (
          <label key={name} className={ROW}>
            <span className="text-faint text-xs">{label}</span>
            <textarea
              {...field(name)}
              placeholder={hint}
              className={`${INPUT} field-sizing-content resize-none ${name === "expect" ? "font-mono" : ""}`}
            />
          </label>
        ))}
        <div className="flex flex-wrap gap-x-6 gap-y-2">
          <label className={ROW}>
            <span className="text-faint text-xs">Samples each</span>
            <input type="number" min={1} {...field("samples")} className={`${INPUT} w-24`} />
          </label>
          <label className={ROW}>
            <span className="text-faint text-xs">At most, in $</span>
            <input
              type="number"
              min={0}
              step="any"
              placeholder="No limit"
              {...field("maxUsd")}
              className={`${INPUT} w-24`}
            />
          </label>
        </div>
      </fieldset>
      {plan && <PlanView plan={plan} />}
      {experiment && <Outcome experiment={experiment} isDone={!isRunning} />}
      {earlier.length > 0 && (
        <Section title="Earlier on this round">
          {earlier.map(({ id, at, answer, question: { expect } }) => (
            <p key={id} className="px-3 py-1.5 wrap-anywhere">
              {answer}{" "}
              <span className="text-faint text-xs">
                /{expect}/ · {formatDate(at)}
              </span>
            </p>
          ))}
        </Section>
      )}
      <div className="flex items-center gap-2 pt-1">
        <output className={`min-w-0 flex-1 wrap-anywhere ${form.expect ? "text-bad" : "text-soft"}`}>
          {run?.problem ?? drafted.problem}
        </output>
        <button type="button" className="control" onClick={() => dialog.current?.close()}>
          Close
        </button>
        {isRunning ? (
          <button
            key="stop"
            type="button"
            className="control"
            onClick={() => ask({ ...question, stop: true }, () => undefined)}
          >
            Stop
          </button>
        ) : (
          <button
            type="button"
            disabled={!plan || plan.obstacle !== undefined || drafted.question !== question}
            onClick={start}
            className={`control ${run ? "" : "primary"}`}
          >
            {run ? "Send again" : plan ? `Send ${plural(plan.calls, "call")}` : "Send"}
          </button>
        )}
      </div>
    </dialog>
  );
}
