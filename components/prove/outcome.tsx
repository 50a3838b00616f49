import type { ReactNode } from "react";
import { figuresOf, formatInterval } from "@/core/analysis/prove/answer";
import {
  type Experiment,
  isSearch,
  type Tally,
  type Trial,
  type Verdict,
  type Wait,
} from "@/core/analysis/prove/vocabulary";
import { inputText } from "@/core/model/actions";
import { groupBy, sum } from "@/core/util/collections";
import { plural } from "@/core/util/format";
import { objects, text } from "@/core/util/json";
import { preview } from "@/core/util/text";
import { Fold } from "../ui/fold";
import { Badge, type Tone } from "../ui/status";
import { LineList } from "./line-list";
import { Waiting } from "./waiting";

const TONES: Record<Verdict, Tone> = {
  cause: "good",
  no_effect_seen: "quiet",
  not_reproduced: "quiet",
  inconclusive: "warn",
};

interface ArmRowProps {
  name: string;
  arm: Tally;
  interval: [number, number];
  planned: number;
}

function ArmRow({ name, arm, interval, planned }: ArmRowProps): ReactNode {
  const markOf = (index: number): string =>
    index < arm.hits ? "border-accent bg-accent" : index < arm.samples ? "border-faint" : "border-dashed";
  return (
    <div className="grid grid-cols-[5rem_minmax(0,1fr)_auto] items-center gap-2">
      <span className="text-faint text-xs">{name}</span>
      <span className="flex flex-wrap gap-1">
        {Array.from({ length: planned }, (_, index) => (
          <span key={index} className={`size-3.5 rounded-full border ${markOf(index)}`} />
        ))}
      </span>
      <span className="tabular-nums">
        {arm.hits} of {arm.samples}
        <span className="inline-block w-20 text-right text-faint text-xs">
          {arm.samples > 0 && formatInterval(interval)}
        </span>
      </span>
    </div>
  );
}

function saidIn({ content, error }: Trial): string {
  const blocks = objects(content).map((block) =>
    block.type === "tool_use" ? `→ ${block.name} ${inputText(block.input)}` : (text(block.text) ?? ""),
  );
  return preview(error ?? blocks.join(" "), 600);
}

function badgeOf({ verdict, stopped }: Experiment, isEmpty: boolean): [string, Tone] {
  if (stopped?.reason === "failed" && verdict !== "cause") return ["failed", "bad"];
  return isEmpty ? ["stopped", "quiet"] : [verdict.replaceAll("_", " "), TONES[verdict]];
}

interface OutcomeProps {
  experiment: Experiment;
  project: string | null;
  wait?: Wait;
  isDone: boolean;
}

export function Outcome({ experiment, project, wait, isDone }: OutcomeProps): ReactNode {
  const { question, answer, stopped, unsaved, trials, arms, causes, intervals } = experiment;
  const changed = question.replace ? "Reworded" : "Without";
  const sampled = sum(arms, ({ samples }) => samples);
  const isEmpty = sampled === 0;
  const progress = isSearch(question) ? `${sampled} sampled…` : `${sampled} of ${2 * question.samples} sampled…`;
  const [badge, tone] = badgeOf(experiment, isEmpty);
  const removedIn = ({ arm }: Trial): number => arms[arm]?.removed ?? 0;
  const nameOf = (trial: Trial): string =>
    removedIn(trial) === 0 ? "With" : isSearch(question) ? `Less ${plural(removedIn(trial), "line")}` : changed;
  const alike = groupBy(
    trials.toSorted((a, b) => removedIn(a) - removedIn(b)),
    (trial) => `${nameOf(trial)} ${trial.isHit} ${saidIn(trial)}`,
  );
  return (
    <section aria-label="Result" className="overflow-hidden rounded-lg border">
      <div className="space-y-2 p-3">
        <p className="flex items-start justify-between gap-3 font-medium text-sm wrap-anywhere">
          {!isDone ? progress : isEmpty && stopped ? stopped.message : answer}
          {isDone && <Badge tone={tone}>{badge}</Badge>}
        </p>
        {!(isDone && isEmpty) && (
          <>
            <ArmRow name="With" arm={experiment.with} interval={intervals.with} planned={question.samples} />
            <ArmRow name={changed} arm={experiment.without} interval={intervals.without} planned={question.samples} />
          </>
        )}
        {wait && <Waiting wait={wait} />}
        {isDone && (stopped || unsaved) && (
          <p className={`wrap-anywhere ${isEmpty ? "text-soft" : "text-warn"}`}>
            {isEmpty ? answer : stopped?.message} {unsaved}
          </p>
        )}
      </div>
      {isSearch(question) && causes.length > 0 && (
        <div className="border-t">
          <LineList lines={causes.flatMap(({ lines }) => lines)} project={project} />
        </div>
      )}
      {isDone && trials.length > 0 && (
        <div className="border-t">
          <Fold
            head={
              <>
                Responses<span className="ml-auto text-faint text-xs">{figuresOf(experiment)}</span>
              </>
            }
          >
            {() =>
              [...alike].map(
                ([key, [trial, ...same]]) =>
                  trial && (
                    <div key={key} className="flex items-baseline gap-2 px-3 py-1">
                      <span className="w-20 shrink-0 text-faint text-xs">{nameOf(trial)}</span>
                      <span className="code min-w-0 flex-1">{saidIn(trial)}</span>
                      {same.length > 0 && <span className="text-faint text-xs">× {same.length + 1}</span>}
                      {trial.isHit && <Badge tone="good">match</Badge>}
                      {trial.error && <Badge tone="bad">failed</Badge>}
                    </div>
                  ),
              )
            }
          </Fold>
        </div>
      )}
    </section>
  );
}
