// Where the reader is in the replay, and every way of moving.

import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { Session } from "@/core/model/session";
import { type ReplayStep, timelineOf } from "@/core/model/timeline";
import { decisionsOf } from "@/core/session/deciders/tally";
import { type Fold, foldsAround, foldsOf, keyOf, notableWith } from "@/core/views/chapters";
import { ACTIVE_MS } from "../hooks/use-now";
import { useFolds } from "./use-folds";

const PLAY_STEP_MS = 1200;

export interface Player {
  steps: ReplayStep[];
  /** Those of the chosen decider, or else all. */
  listed: ReplayStep[];
  /** The same without those that are folded away. */
  visible: ReplayStep[];
  current?: ReplayStep;
  /** The address names a step that is not there. */
  isLost: boolean;
  isPlaying: boolean;
  hasNotable: boolean;
  isNotable(step: ReplayStep): boolean;
  select(step: ReplayStep | undefined): void;
  move(by: 1 | -1): void;
  seek(test: (step: ReplayStep) => boolean, direction: 1 | -1): void;
  togglePlay(): void;
  /** The fold that a step is the head of. Nothing folds while a decider is chosen. */
  foldOf(step: ReplayStep): Fold | undefined;
  isFolded(step: ReplayStep): boolean;
  /** Its own fold, or else the innermost that it lies in. */
  toggleFold(step: ReplayStep | undefined): void;
  /** Left out where the timeline is too short to have chapters. */
  chapters?: { areFolded: boolean; toggle(): void };
}

type Selection = Partial<Record<ReplayStep["kind"] | "by", string>>;

export function usePlayer(session: Session, selection: Selection, onSelect: (selection: Selection) => void): Player {
  const { by } = selection;
  const steps = useMemo(() => timelineOf(session), [session]);
  const folds = useMemo(() => foldsOf(steps, session.alerts), [steps, session.alerts]);
  const isNotable = useMemo(() => notableWith(session.alerts), [session.alerts]);
  const listed = useMemo(
    () => (by ? steps.filter((step) => decisionsOf(step).some((decision) => decision.by === by)) : steps),
    [steps, by],
  );
  const [isPlaying, setPlaying] = useState(false);
  const [wasActive] = useState(() => Date.now() - session.endedAt < ACTIVE_MS);
  const chapters = useMemo(() => [...folds.values()].filter(({ kind }) => kind !== "thread"), [folds]);
  const turns = useMemo(() => chapters.filter(({ kind }) => kind === "turn"), [chapters]);

  const chosen = steps.find((step) => selection[step.kind] === step.id);
  // Chapters open as a table of contents.
  const opening = (): ReplayStep | undefined =>
    turns[0]?.head ?? steps.find((step) => step.kind === "round" && step.depth === 0 && step.label) ?? steps[0];
  const current = chosen ?? (wasActive ? listed.at(-1) : by ? listed[0] : opening());
  const position = current ? steps.indexOf(current) : -1;
  const { unfolded, isFolded, setFolded } = useFolds(steps, folds, position);
  const visible = by ? listed : unfolded;

  const show = (step: ReplayStep): void =>
    onSelect({
      turn: undefined,
      thread: undefined,
      round: undefined,
      [step.kind]: step.id,
      // A bar or a lane may lead to a step that the filter hides.
      by: by && listed.includes(step) ? by : undefined,
    });
  const select = (step: ReplayStep | undefined): void => {
    if (!step) return;
    if (!by) setFolded(foldsAround(folds, steps.indexOf(step)), false);
    show(step);
  };
  const nextIn = (among: ReplayStep[], direction: 1 | -1): ReplayStep | undefined => {
    const place = current ? among.indexOf(current) : -1;
    if (place >= 0) return among[place + direction];
    const isAmong = (step: ReplayStep): boolean => among.includes(step);
    return direction === 1 ? steps.slice(position + 1).find(isAmong) : steps.slice(0, position).findLast(isAmong);
  };
  const move = (direction: 1 | -1): void => {
    // What a link has opened stays open on leaving it.
    if (!by) setFolded(foldsAround(folds, position), false);
    select(nextIn(visible, direction) ?? current);
  };

  // Playing goes into a folded turn, and past folded reads and subagents.
  const played = (): ReplayStep | undefined => nextIn(current?.kind === "turn" ? listed : visible, 1);
  const advance = useEffectEvent(() => (played() ? select(played()) : setPlaying(false)));
  useEffect(() => {
    const timer = isPlaying ? setInterval(() => advance(), PLAY_STEP_MS) : undefined;
    return () => clearInterval(timer);
  }, [isPlaying]);

  // A reader who is at the end of a live session stays at its end.
  const lastId = steps.at(-1)?.id;
  const previousLastId = useRef(lastId);
  const follow = useEffectEvent((id: string | undefined) => {
    if (id !== previousLastId.current && chosen && chosen.id === previousLastId.current) select(listed.at(-1));
    previousLastId.current = id;
  });
  useEffect(() => follow(lastId), [lastId]);

  const foldOf = (step: ReplayStep): Fold | undefined => (by ? undefined : folds.get(keyOf(step)));
  const areFolded = (turns.length > 0 ? turns : chapters).every(({ head }) => isFolded(head));
  const toggleChapters = (): void => {
    setFolded(chapters, !areFolded);
    const outermost = foldsAround(folds, position).find(({ kind }) => kind !== "thread");
    if (!areFolded && outermost) show(outermost.head);
  };

  return {
    steps,
    listed,
    visible,
    current,
    isLost: !chosen && !wasActive && Boolean(selection.round ?? selection.turn ?? selection.thread),
    isPlaying,
    hasNotable: useMemo(() => listed.some(isNotable), [listed, isNotable]),
    isNotable,
    select,
    move,
    seek(test, direction) {
      const onward = [...steps.slice(position + 1), ...steps.slice(0, position)];
      const isWanted = (step: ReplayStep): boolean => test(step) && listed.includes(step);
      select(direction === 1 ? onward.find(isWanted) : onward.findLast(isWanted));
    },
    togglePlay() {
      if (!isPlaying && !played()) select(visible[0]);
      setPlaying(!isPlaying);
    },
    foldOf,
    isFolded: (step) => !by && isFolded(step),
    toggleFold(step) {
      const fold = step && !by && (foldOf(step) ?? foldsAround(folds, steps.indexOf(step)).at(-1));
      if (!fold) return;
      select(fold.head);
      setFolded([fold], !isFolded(fold.head));
    },
    chapters: !by && chapters.length > 0 ? { areFolded, toggle: toggleChapters } : undefined,
  };
}
