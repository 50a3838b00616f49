import { ChevronLeft, ChevronRight, Pause, Play, SkipForward } from "lucide-react";
import type { ReactNode } from "react";
import type { ReplayStep } from "@/core/model/timeline";
import { useKeys } from "../hooks/use-keys";
import { Button } from "../ui/button";
import type { Player } from "./use-player";

const isTurn = (step: ReplayStep): boolean => step.kind === "turn";

export function Controls({ player }: { player: Player }): ReactNode {
  const next = (): void => player.move(1);
  const previous = (): void => player.move(-1);
  const nextNotable = (): void => player.seek(player.isNotable, 1);
  useKeys({
    j: next,
    ArrowDown: next,
    ArrowRight: next,
    k: previous,
    ArrowUp: previous,
    ArrowLeft: previous,
    n: nextNotable,
    p: () => player.seek(player.isNotable, -1),
    "]": () => player.seek(isTurn, 1),
    "[": () => player.seek(isTurn, -1),
    Home: () => player.select(player.listed[0]),
    End: () => player.select(player.listed.at(-1)),
    " ": player.togglePlay,
    z: () => player.chapters?.toggle(),
    Enter: () => player.toggleFold(player.current),
  });
  return (
    <div className="flex gap-1.5">
      <Button onClick={previous} aria-label="Previous step" title="Previous step (k)">
        <ChevronLeft size={14} />
      </Button>
      <Button onClick={player.togglePlay} title="Space" className="control w-18 justify-center">
        {player.isPlaying ? <Pause size={13} /> : <Play size={13} />}
        {player.isPlaying ? "Pause" : "Play"}
      </Button>
      <Button onClick={next} aria-label="Next step" title="Next step (j)">
        <ChevronRight size={14} />
      </Button>
      <Button
        onClick={nextNotable}
        disabled={!player.hasNotable}
        title="The next failure, denial, correction, broken rule, alert or compaction (n)"
      >
        Next notable <SkipForward size={13} />
      </Button>
    </div>
  );
}
