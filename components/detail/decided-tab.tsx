import type { ReactNode } from "react";
import { describeCallDecision, describeStart } from "@/core/model/decision-words";
import type { Round } from "@/core/model/rounds";
import { shortTarget, shortTool } from "@/core/util/format";
import { Way } from "../decided/way";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { DeciderTag } from "../ui/decider";
import { CallStatus } from "../ui/status";
import { CertaintyNote, DecisionLine, EndLines } from "./decision-line";

/** The way of each call, and who ended the turn. */
export function DecidedTab({ round }: { round: Round }): ReactNode {
  const { project } = useReplay().session;
  return (
    <Loaded view="ways" of={round}>
      {(ways, { toolCalls, start, marks, end }) => (
        <>
          {start && <DecisionLine decision={start} label={describeStart(start, "the compaction")} />}
          {toolCalls.map((call, index) => (
            <article
              key={call.id}
              aria-label={`${call.tool} call`}
              className="divide-y overflow-hidden rounded-lg border"
            >
              <header className="flex items-center gap-2 bg-panel px-3 py-1.5">
                <h3 className="shrink-0 font-medium">{shortTool(call.tool)}</h3>
                <span className="min-w-0 flex-1 truncate font-mono text-soft text-xs">
                  {shortTarget(project, call.target)}
                </span>
                <DeciderTag by={call.decision.by}>{describeCallDecision(call)}</DeciderTag>
                <CallStatus call={call} />
              </header>
              <Way stations={ways[index] ?? []} />
              <footer className="px-3 py-1.5 text-faint text-xs leading-5">
                <CertaintyNote decision={call.decision} />
              </footer>
            </article>
          ))}
          {marks.map(({ kind, text, start: by }, index) => {
            if (!by) return null;
            const label = kind === "step" ? text : describeStart(by, "a compaction");
            return <DecisionLine key={index} decision={by} label={label} />;
          })}
          {end && <EndLines end={end} />}
          {toolCalls.length === 0 && !start && !end && !marks.some((mark) => mark.start) && (
            <p className="text-faint">Nothing was decided in this round.</p>
          )}
        </>
      )}
    </Loaded>
  );
}
