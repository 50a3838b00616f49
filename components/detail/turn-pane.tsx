import type { ReactNode } from "react";
import { describeStart } from "@/core/model/describe";
import type { Turn, TurnOrigin } from "@/core/model/vocabulary";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { Prose } from "../text/markdown";
import { Images } from "../ui/images";
import { MarkLine } from "../ui/status";
import { DecisionLine, EndLines } from "./decision-line";
import { GroupHeader } from "./group-header";
import { HookCard } from "./hooks-tab";

const TITLES: Record<TurnOrigin, string> = {
  human: "Your prompt",
  host: "A program's prompt",
  task: "A background task's report",
  command: "Command",
  unknown: "Prompt",
};

export function TurnPane({ turn }: { turn: Turn }): ReactNode {
  const { session } = useReplay();
  return (
    <>
      <GroupHeader title={TITLES[turn.origin]} rounds={session.rounds.filter((round) => round.turn === turn.id)} />
      <Loaded view="turn" of={turn}>
        {({ prompt, images, hooks }, shown) => (
          <>
            {prompt ? <Prose text={prompt} lines={40} /> : <p className="text-faint">The prompt was not recorded.</p>}
            <Images urls={images} />
            <DecisionLine decision={shown.start} label={describeStart(shown.start, "the turn")} />
            {shown.marks.map((mark, index) => (
              <MarkLine key={index} mark={mark} inFull />
            ))}
            {shown.hooks.map((run, index) => (
              <HookCard key={index} run={run} output={hooks[index]} />
            ))}
            {shown.end && <EndLines end={shown.end} />}
          </>
        )}
      </Loaded>
    </>
  );
}
