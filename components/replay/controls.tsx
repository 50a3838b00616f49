import { ChevronLeft, ChevronRight, Keyboard, Pause, Play, SkipForward } from "lucide-react";
import { Fragment, type ReactNode, useId, useRef } from "react";
import type { Step } from "@/core/timeline";
import { useKeys } from "../ui/use-keys";
import { isNotableStep, type Player } from "./use-player";

const isTurn = (step: Step): boolean => step.kind === "turn";

const SHORTCUTS = [
  ["j  ↓  →", "Next step"],
  ["k  ↑  ←", "Previous step"],
  ["n  p", "Next or previous notable round"],
  ["]  [", "Next or previous prompt"],
  ["Home  End", "First or last step"],
  ["Space", "Play or pause"],
  ["Enter", "Fold or unfold a subagent"],
  ["1 – 6", "Switch tab"],
  ["Ctrl K", "Search all sessions"],
];

export function Controls({ player }: { player: Player }): ReactNode {
  const help = useRef<HTMLDivElement>(null);
  const helpId = useId();
  const next = (): void => player.move(1);
  const previous = (): void => player.move(-1);
  const nextNotable = (): void => player.seek(isNotableStep, 1);
  useKeys({
    j: next,
    ArrowDown: next,
    ArrowRight: next,
    k: previous,
    ArrowUp: previous,
    ArrowLeft: previous,
    n: nextNotable,
    p: () => player.seek(isNotableStep, -1),
    "]": () => player.seek(isTurn, 1),
    "[": () => player.seek(isTurn, -1),
    Home: () => player.select(player.steps[0]),
    End: () => player.select(player.steps.at(-1)),
    " ": player.togglePlay,
    Enter: () => player.toggleFold(player.current),
    "?": () => help.current?.togglePopover(),
  });
  return (
    <div className="flex gap-1.5">
      <button type="button" onClick={previous} aria-label="Previous step" title="Previous step (k)" className="control">
        <ChevronLeft size={14} />
      </button>
      <button type="button" onClick={player.togglePlay} title="Space" className="control w-18 justify-center">
        {player.isPlaying ? <Pause size={13} /> : <Play size={13} />}
        {player.isPlaying ? "Pause" : "Play"}
      </button>
      <button type="button" onClick={next} aria-label="Next step" title="Next step (j)" className="control">
        <ChevronRight size={14} />
      </button>
      <button type="button" onClick={nextNotable} disabled={!player.hasNotable} title="n" className="control">
        Next notable <SkipForward size={13} />
      </button>
      <button
        type="button"
        popoverTarget={helpId}
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
        className="control"
      >
        <Keyboard size={14} />
      </button>
      <div
        ref={help}
        id={helpId}
        popover="auto"
        className="m-auto rounded-lg border bg-page p-5 text-ink shadow-xl backdrop:bg-black/30"
      >
        <dl className="grid grid-cols-[auto_auto] gap-x-8 gap-y-2">
          {SHORTCUTS.map(([keys, action]) => (
            <Fragment key={keys}>
              <dt className="code text-soft">{keys}</dt>
              <dd>{action}</dd>
            </Fragment>
          ))}
        </dl>
      </div>
    </div>
  );
}
