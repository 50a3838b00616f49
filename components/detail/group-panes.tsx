// The panes about several rounds: a turn's, and a subagent's.

import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { describeStart } from "@/core/model/decision-words";
import { REWOUND, roleOf, threadName } from "@/core/model/describe";
import type { Round } from "@/core/model/rounds";
import type { Thread, Turn, TurnOrigin } from "@/core/model/session";
import { describeCost } from "@/core/model/usage";
import { totalsOfRounds } from "@/core/session/assemble/totals";
import { formatDuration, plural } from "@/core/util/format";
import { capitalised } from "@/core/util/text";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { Prose } from "../text/markdown";
import { Images } from "../ui/images";
import { Placeholder } from "../ui/placeholder";
import { CallCard } from "./call-card";
import { DecisionLine, EndLines } from "./decision-line";
import { HookCard } from "./hooks-tab";
import { MarkDetail } from "./mark-detail";

/** The head of a pane about several rounds. */
function GroupHeader({ title, rounds }: { title: string; rounds: Round[] }): ReactNode {
  const [first, last] = [rounds[0], rounds.at(-1)];
  const figures = first &&
    last && [
      plural(rounds.length, "request"),
      rounds.some((round) => round.usage) && describeCost(totalsOfRounds(rounds)),
      formatDuration(last.startedAt + (last.durationMs ?? 0) - first.startedAt),
    ];
  return (
    <div className="flex h-10 shrink-0 items-center justify-between gap-3 border-b px-4">
      <h2 className="truncate font-semibold">{title}</h2>
      <span className="shrink-0 text-faint text-xs tabular-nums">
        {figures?.filter(Boolean).join(" · ") ?? "No request was sent"}
      </span>
    </div>
  );
}

const TITLES: Record<TurnOrigin, string> = {
  human: "Your prompt",
  host: "A program's prompt",
  task: "A background task's report",
  command: "Command",
  agent: "A message",
  timer: "A timer's prompt",
  plugin: "A plugin's prompt",
  unknown: "Prompt",
};

export function TurnPane({ turn }: { turn: Turn }): ReactNode {
  const { session } = useReplay();
  return (
    <>
      <GroupHeader
        title={TITLES[turn.origin] + (turn.from ? ` from ${turn.from}` : "")}
        rounds={session.rounds.filter((round) => round.turn === turn.id)}
      />
      <Loaded view="turn" of={turn}>
        {({ prompt, images, hooks }, shown) => (
          <>
            {prompt ? <Prose text={prompt} lines={40} /> : <p className="text-faint">The prompt was not recorded.</p>}
            <Images urls={images} />
            {shown.rewound && (
              <p className="text-warn text-xs">{REWOUND}. Files that it changed may have stayed changed.</p>
            )}
            <DecisionLine decision={shown.start} label={describeStart(shown.start, "the turn")} />
            {shown.marks.map((mark, index) => (
              <MarkDetail key={index} mark={mark} />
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

/** A subagent from outside: the call that started it, and what it reported back. */
export function ThreadPane({ thread, rounds }: { thread: Thread; rounds: Round[] }): ReactNode {
  const { session } = useReplay();
  const parent = session.rounds.find((round) => round.toolCalls.some((call) => call.id === thread.parentCall));
  return (
    <>
      <GroupHeader title={`${capitalised(roleOf(thread))} ${threadName(thread) ?? ""}`.trim()} rounds={rounds} />
      <div className="px-4 pt-3">
        <DecisionLine decision={thread.start} label={describeStart(thread.start, `this ${roleOf(thread)}`)} />
      </div>
      {parent ? (
        <Loaded view="detail" of={parent}>
          {({ calls }, shown) =>
            shown.toolCalls.map(
              (call, index) =>
                call.id === thread.parentCall && <CallCard key={call.id} call={call} detail={calls[index]} />,
            )
          }
        </Loaded>
      ) : (
        <Placeholder icon={Bot} title="No recorded call started this subagent">
          The client may have started it by itself.
        </Placeholder>
      )}
    </>
  );
}
