import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { describeStart } from "@/core/model/describe";
import type { Round, Thread } from "@/core/model/vocabulary";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { Placeholder } from "../ui/placeholder";
import { CallCard } from "./call-card";
import { DecisionLine } from "./decision-line";
import { GroupHeader } from "./group-header";

/** A subagent from outside: the call that started it, and what it reported back. */
export function ThreadPane({ thread, rounds }: { thread: Thread; rounds: Round[] }): ReactNode {
  const { session } = useReplay();
  const parent = session.rounds.find((round) => round.toolCalls.some((call) => call.thread === thread.id));
  return (
    <>
      <GroupHeader title={thread.agent ? `Subagent ${thread.agent}` : "Subagent"} rounds={rounds} />
      <div className="px-4 pt-3">
        <DecisionLine decision={thread.start} label={describeStart(thread.start, "this subagent")} />
      </div>
      {parent ? (
        <Loaded view="detail" of={parent}>
          {({ calls }, shown) =>
            shown.toolCalls.map(
              (call, index) =>
                call.thread === thread.id && <CallCard key={call.id} call={call} detail={calls[index]} />,
            )
          }
        </Loaded>
      ) : (
        <Placeholder icon={Bot} title="No recorded call started this subagent">
          The client may have started it by itself, as it does to warm its cache.
        </Placeholder>
      )}
    </>
  );
}
