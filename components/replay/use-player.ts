// Where the reader is in the replay, and every way of moving.

import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { isNotable } from "@/core/model/describe";
import { type ReplayStep, timelineOf } from "@/core/model/timeline";
import type { Session } from "@/core/model/vocabulary";
import { decisionsOf } from "@/core/session/deciders/tally";
import { ACTIVE_MS } from "../hooks/use-now";

const PLAY_STEP_MS = 1200;
/** A subagent with more rounds than this starts folded. */
const SHORT_THREAD = 6;

export interface Player {
  steps: ReplayStep[];
  /** Those of the chosen decider, or else all but the rounds of folded subagents. */
  visible: ReplayStep[];
  current?: ReplayStep;
  /** The address names a step that is not there. */
  isLost: boolean;
  isPlaying: boolean;
  hasNotable: boolean;
  select(step: ReplayStep | undefined): void;
  move(by: number): void;
  seek(test: (step: ReplayStep) => boolean, direction: 1 | -1): void;
  togglePlay(): void;
  isFolded(step: ReplayStep): boolean;
  toggleFold(step: ReplayStep | undefined): void;
}

export const isNotableStep = (step: ReplayStep): boolean =>
  step.kind === "round"
    ? isNotable(step.round)
    : step.kind === "turn" && (step.turn.end ?? step.turn.rewound) !== undefined;

/** The subagents that a step lies within. */
function enclosingThreads(steps: ReplayStep[], step: ReplayStep | undefined): Set<string> {
  const ids = new Set<string>();
  if (!step || step.kind === "turn") return ids;
  let depth = step.kind === "round" ? step.depth : step.depth - 1;
  for (let index = steps.indexOf(step) - 1; index >= 0 && depth > 0; index--) {
    const earlier = steps[index];
    if (earlier?.kind !== "thread" || earlier.depth !== depth) continue;
    ids.add(earlier.id);
    depth--;
  }
  return ids;
}

function withoutFolded(steps: ReplayStep[], folded: Set<string>): ReplayStep[] {
  let foldedAt = Number.POSITIVE_INFINITY;
  return steps.filter((step) => {
    if (step.kind !== "turn" && step.depth >= foldedAt + Number(step.kind === "thread")) return false;
    foldedAt = step.kind === "thread" && folded.has(step.id) ? step.depth : Number.POSITIVE_INFINITY;
    return true;
  });
}

type Selection = Partial<Record<ReplayStep["kind"] | "by", string>>;

export function usePlayer(session: Session, selection: Selection, onSelect: (selection: Selection) => void): Player {
  const steps = useMemo(() => timelineOf(session), [session]);
  const [isPlaying, setPlaying] = useState(false);
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const [wasActive] = useState(() => Date.now() - session.endedAt < ACTIVE_MS);

  const chosen = steps.find((step) => selection[step.kind] === step.id);
  const current =
    chosen ??
    (wasActive
      ? steps.at(-1)
      : (steps.find((step) => step.kind === "round" && step.depth === 0 && step.label) ?? steps[0]));
  // As text, so that a step within the same threads does not lay out the whole timeline again.
  const openIds = useMemo(() => [...enclosingThreads(steps, current)].join("\n"), [steps, current]);
  const folded = useMemo(() => {
    const open = new Set(openIds.split("\n"));
    const isFolded = (step: ReplayStep): boolean =>
      step.kind === "thread" && !open.has(step.id) && (choices.get(step.id) ?? step.rounds.length > SHORT_THREAD);
    return new Set(steps.filter(isFolded).map((step) => step.id));
  }, [steps, openIds, choices]);
  const visible = useMemo(
    () =>
      selection.by
        ? steps.filter((step) => decisionsOf(step).some(({ by }) => by === selection.by))
        : withoutFolded(steps, folded),
    [steps, folded, selection.by],
  );

  const select = (step: ReplayStep | undefined): void => {
    if (!step) return;
    const opened = [...enclosingThreads(steps, step)].map((id) => [id, false] as const);
    if (opened.length > 0) setChoices(new Map([...choices, ...opened]));
    onSelect({ turn: undefined, thread: undefined, round: undefined, [step.kind]: step.id });
  };
  const position = current ? visible.indexOf(current) : -1;
  const isAtEnd = position === visible.length - 1;
  const move = (by: number): void => select(visible[Math.max(0, Math.min(visible.length - 1, position + by))]);

  const advance = useEffectEvent(() => (isAtEnd ? setPlaying(false) : move(1)));
  useEffect(() => {
    const timer = isPlaying ? setInterval(() => advance(), PLAY_STEP_MS) : undefined;
    return () => clearInterval(timer);
  }, [isPlaying]);

  // A reader who is at the end of a live session stays at its end.
  const lastId = steps.at(-1)?.id;
  const previousLastId = useRef(lastId);
  const follow = useEffectEvent((id: string | undefined) => {
    if (id !== previousLastId.current && chosen && chosen.id === previousLastId.current) select(steps.at(-1));
    previousLastId.current = id;
  });
  useEffect(() => follow(lastId), [lastId]);

  return {
    steps,
    visible,
    current,
    isLost: !chosen && !wasActive && Boolean(selection.round ?? selection.turn ?? selection.thread),
    isPlaying,
    hasNotable: useMemo(() => steps.some(isNotableStep), [steps]),
    select,
    move,
    seek(test, direction) {
      const index = current ? steps.indexOf(current) : -1;
      const onward = [...steps.slice(index + 1), ...steps.slice(0, index)];
      select(direction === 1 ? onward.find(test) : onward.findLast(test));
    },
    togglePlay() {
      if (!isPlaying && isAtEnd) select(visible[0]);
      setPlaying(!isPlaying);
    },
    isFolded: (step) => folded.has(step.id),
    toggleFold(step) {
      if (step?.kind !== "thread") return;
      select(step);
      setChoices(new Map([...choices, [step.id, !folded.has(step.id)]]));
    },
  };
}
