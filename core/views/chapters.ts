// What folds in a timeline: subagents, and in a long one its turns and its runs of routine reads.

import type { Alert } from "../model/alerts";
import { isOpen } from "../model/alerts";
import type { ToolCall } from "../model/calls";
import { isNotable, isNotableTurn } from "../model/notable";
import type { ReplayStep, RoundStep } from "../model/timeline";
import { sum } from "../util/collections";

/** About two screens. */
const LONG_STEPS = 40;
/** A subagent with more rounds than this starts folded. */
const SHORT_THREAD = 6;
const FEWEST_READS = 3;

/** The steps after `head`, up to `end`, are hidden while it is folded. A run of reads has its first round as its head. */
export interface Fold {
  kind: "turn" | "thread" | "reads";
  key: string;
  head: ReplayStep;
  /** Positions in the timeline. `end` is that of the first step that is not in it. */
  start: number;
  end: number;
}

export const keyOf = ({ kind, id }: ReplayStep): string => `${kind}:${id}`;

export function isLong(steps: ReplayStep[]): boolean {
  return steps.length > LONG_STEPS;
}

/** Tells the steps that "Next notable" stops at. */
export function notableWith(alerts: Alert[]): (step: ReplayStep) => boolean {
  const raised = new Set(alerts.filter(isOpen).map(({ round }) => round));
  return (step) =>
    step.kind === "round"
      ? raised.has(step.id) || isNotable(step.round)
      : step.kind === "turn" && isNotableTurn(step.turn);
}

/** A hook may look at every call, but a person's approval is no routine. */
const isRoutineRead = (call: ToolCall): boolean =>
  call.reads === true && call.outcome === "ran" && call.decision.by !== "human";

function readRuns(steps: ReplayStep[], alerts: Alert[]): Fold[] {
  const alerted = new Set(alerts.filter(({ silenced }) => !silenced).map(({ round }) => round));
  const onlyReads = (step: ReplayStep | undefined): step is RoundStep =>
    step?.kind === "round" &&
    step.round.toolCalls.length > 0 &&
    step.round.toolCalls.every(isRoutineRead) &&
    step.round.marks.length === 0 &&
    !step.round.end &&
    !alerted.has(step.id) &&
    !isNotable(step.round);
  const runs: Fold[] = [];
  let run: RoundStep[] = [];
  for (let end = 0; end <= steps.length; end++) {
    const [head, step] = [run[0], steps[end]];
    const reads = onlyReads(step);
    if (head && !(reads && step.round.thread === head.round.thread)) {
      if (run.length > 1 && sum(run, ({ round }) => round.toolCalls.length) >= FEWEST_READS)
        runs.push({ kind: "reads", key: keyOf(head), head, start: end - run.length, end });
      run = [];
    }
    if (reads) run.push(step);
  }
  return runs;
}

/** By the key of their heads. */
export function foldsOf(steps: ReplayStep[], alerts: Alert[]): Map<string, Fold> {
  const hasChapters = isLong(steps);
  const hasTurns = hasChapters && steps.filter(({ kind }) => kind === "turn").length > 1;
  const folds = hasChapters ? readRuns(steps, alerts) : [];
  // A step closes whatever is open at its own level or deeper.
  const levelOf = (step: ReplayStep): number => (step.kind === "turn" ? 0 : step.depth + Number(step.kind === "round"));
  const open: Fold[] = [];
  for (const [start, head] of steps.entries()) {
    for (let last = open.at(-1); last && levelOf(last.head) >= levelOf(head); last = open.at(-1)) {
      last.end = start;
      open.pop();
    }
    if (head.kind === "round" || (head.kind === "turn" && !hasTurns)) continue;
    const fold = { kind: head.kind, key: keyOf(head), head, start, end: steps.length };
    open.push(fold);
    folds.push(fold);
  }
  const foldable = folds.filter(({ kind, start, end }) => kind === "thread" || end > start + 1);
  return new Map(foldable.map((fold) => [fold.key, fold]));
}

/** `wasLong` is of the timeline as it was opened, so that one that grows does not fold under its reader. */
export function startsFolded({ head }: Fold, wasLong: boolean): boolean {
  return head.kind === "thread" ? head.rounds.length > SHORT_THREAD : wasLong;
}

/** Those that would hide the step at this position, the outermost first. */
export function foldsAround(folds: Map<string, Fold>, position: number): Fold[] {
  return [...folds.values()]
    .filter(({ start, end }) => start < position && position < end)
    .sort((a, b) => a.start - b.start);
}

export function withoutFolded(steps: ReplayStep[], folded: Fold[]): ReplayStep[] {
  const ends = new Map(folded.map(({ start, end }) => [start, end]));
  let hiddenUntil = 0;
  return steps.filter((_step, position) => {
    if (position < hiddenUntil) return false;
    hiddenUntil = ends.get(position) ?? 0;
    return true;
  });
}

/** The rounds of a fold, with those of the subagents within it. */
export function roundsIn(steps: ReplayStep[], { start, end }: Fold): RoundStep[] {
  return steps.slice(start, end).filter((step) => step.kind === "round");
}
