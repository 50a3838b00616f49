import type { ReactNode } from "react";
import type { ProveAnswer, Question } from "@/core/analysis/prove/vocabulary";
import { Button } from "../ui/button";

const CHANGES = { remove: "Leave out", reword: "Reword", search: "Search all instructions" } as const;
const CHANGE_NAMES = ["remove", "reword", "search"] as const;
const INPUT = "min-w-0 rounded-md border bg-panel px-2 py-1 placeholder:font-sans placeholder:text-faint";
const AREA = `${INPUT} field-sizing-content max-h-24 resize-none`;
const ROW = "grid grid-cols-[5rem_minmax(0,1fr)] items-baseline gap-2";
const NAME = "text-faint text-xs";

export interface Form extends Record<"round" | "expect" | "without" | "replace" | "samples" | "maxUsd", string> {
  change: keyof typeof CHANGES;
}

export function questionOf({ round, expect, change, without, replace, samples, maxUsd }: Form): Question {
  return {
    round,
    expect,
    without: change === "search" ? [] : [without],
    withoutSource: [],
    replace: change === "reword" ? replace : undefined,
    samples: Number(samples),
    maxUsd: maxUsd === "" ? undefined : Number(maxUsd),
  };
}

interface QuestionFormProps {
  form: Form;
  rounds: ProveAnswer["rounds"];
  /** Why that round was chosen. */
  roundNote?: string;
  onChange(changed: Partial<Form>): void;
}

export function QuestionForm({ form, rounds = [], roundNote, onChange }: QuestionFormProps): ReactNode {
  const field = (name: keyof Form) => ({
    value: form[name],
    onChange: ({ target }: { target: { value: string } }): void => onChange({ [name]: target.value }),
  });
  const current = rounds.find(({ id }) => id === form.round);
  const chooseRound = (round: string): void => {
    const isTyped = form.expect !== "" && form.expect !== current?.expect;
    onChange({ round, expect: isTyped ? form.expect : (rounds.find(({ id }) => id === round)?.expect ?? "") });
  };
  return (
    <>
      <label className={ROW}>
        <span className={NAME}>Round</span>
        <select value={form.round} onChange={({ target }) => chooseRound(target.value)} className={INPUT}>
          {!current && <option>{form.round}</option>}
          {rounds.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      </label>
      {roundNote && (
        <div className={`${ROW} -mt-1`}>
          <p className="col-start-2 text-soft text-xs">{roundNote}</p>
        </div>
      )}
      <label className={ROW}>
        <span className={NAME}>Count</span>
        <input
          {...field("expect")}
          placeholder="A regular expression for the response's text or tool calls"
          className={`${INPUT} font-mono`}
        />
      </label>
      <div className={ROW}>
        <span className={NAME}>Change</span>
        <div className="grid gap-2">
          <div className="flex flex-wrap gap-1.5">
            {CHANGE_NAMES.map((change) => (
              <Button
                key={change}
                aria-pressed={change === form.change}
                onClick={() => onChange({ change })}
                className="control aria-pressed:border-accent aria-pressed:bg-selected aria-pressed:text-ink"
              >
                {CHANGES[change]}
              </Button>
            ))}
          </div>
          {form.change !== "search" && (
            <textarea {...field("without")} aria-label="Text" placeholder="The lines that hold this" className={AREA} />
          )}
          {form.change === "reword" && (
            <textarea {...field("replace")} aria-label="New wording" placeholder="The new wording" className={AREA} />
          )}
        </div>
      </div>
      <div className="flex flex-wrap items-baseline gap-x-6 gap-y-2">
        <label className={ROW}>
          <span className={NAME}>Samples</span>
          <input type="number" min={1} {...field("samples")} className={`${INPUT} w-20`} />
        </label>
        <label className="flex items-baseline gap-2">
          <span className={NAME}>Budget in $</span>
          <input type="number" min={0} step="any" placeholder="None" {...field("maxUsd")} className={`${INPUT} w-20`} />
        </label>
      </div>
    </>
  );
}
