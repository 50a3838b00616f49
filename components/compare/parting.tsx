// The rounds in which two sessions did the same, folded, and the round in which they did not.

import type { ReactNode } from "react";
import {
  type Actions,
  type ComparedCall,
  type ComparedRound,
  nameOf,
  otherThan,
  type Pair,
  type Side,
} from "@/core/analysis/compare/vocabulary";
import { DECIDER_NAMES } from "@/core/model/decision-words";
import { sessionPath } from "@/core/model/paths";
import { plural, shortTarget, shortTool } from "@/core/util/format";
import { ActionView } from "../detail/action-view";
import { DeciderTag } from "../ui/decider";
import { Fold } from "../ui/fold";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Badge, CallStatus } from "../ui/status";
import { Columns, Notes, SideTag, TINTS } from "./sides";

interface RoundProps {
  side: Side;
  session: string;
  round: ComparedRound;
}

function CallLine({ call, hasTarget = true }: { call: ComparedCall; hasTarget?: boolean }): ReactNode {
  const { by, rule, source } = call.decision;
  return (
    <span className="flex min-w-0 items-center gap-2">
      <span className="shrink-0 font-medium">{shortTool(call.tool)}</span>
      <span className="min-w-0 flex-1 truncate font-mono text-soft text-xs">
        {hasTarget && shortTarget(null, call.target)}
      </span>
      {call.outcome === "denied" && by !== "unknown" && (
        <span className="max-w-1/2 overflow-hidden">
          <DeciderTag by={by}>{rule ?? (source?.hook ? "hook" : DECIDER_NAMES[by])}</DeciderTag>
        </span>
      )}
      <CallStatus call={call} />
    </span>
  );
}

function Prompt({ round }: { round: ComparedRound }): ReactNode {
  return round.prompt && <span className="block truncate text-by-human">› {round.prompt}</span>;
}

function AlikeRound({ session, round }: RoundProps): ReactNode {
  return (
    <Link href={sessionPath(session, { round: round.id })} className="flex gap-3 px-3 py-1 hover:bg-hover">
      <span className="min-w-5 shrink-0 text-right text-faint tabular-nums">{round.label}</span>
      <span className="min-w-0 flex-1">
        <Prompt round={round} />
        {round.calls.map((call, index) => (
          <CallLine key={index} call={call} />
        ))}
        {round.calls.length === 0 && <span className="line-clamp-2 text-soft">{round.text || "No text"}</span>}
      </span>
    </Link>
  );
}

function PartingRound({ side, session, round }: RoundProps): ReactNode {
  return (
    <div className={`space-y-2 px-3 py-2.5 ${TINTS[side].line}`}>
      <div className="flex items-center gap-2">
        <SideTag side={side} />
        <span className="flex-1 font-medium">Round {round.label}</span>
        <Link href={sessionPath(session, { round: round.id })} className="text-accent hover:underline">
          Open in the replay
        </Link>
      </div>
      <Prompt round={round} />
      {round.text && <p className="text-soft wrap-anywhere">{round.text}</p>}
      {round.calls.map((call, index) => (
        <div key={index} className="divide-y overflow-hidden rounded-md border bg-page">
          <div className="flex items-center gap-2 px-3 py-1.5 *:first:flex-1">
            <CallLine
              call={call}
              hasTarget={call.isShared || !call.action || !["shell", "other"].includes(call.action.kind)}
            />
            {call.isShared && <Badge tone="quiet">in both</Badge>}
            {call.laterIn && (
              <Badge tone="quiet">
                {nameOf(otherThan(side))} does it in round {call.laterIn}
              </Badge>
            )}
          </div>
          {!call.isShared && call.action && <ActionView action={call.action} patch={call.patch} />}
        </div>
      ))}
    </div>
  );
}

export function Parting({ actions, ids }: { actions: Actions; ids: Pair<string> }): ReactNode {
  const { alike, parting, gaps } = actions;
  const odd = alike.filter(({ endedOtherwise }) => endedOtherwise).length;
  const head = (
    <>
      <span className="text-soft">{plural(alike.length, "round")} with the same actions</span>
      {odd > 0 && <Badge tone="warn">{odd} ended differently</Badge>}
    </>
  );
  return (
    <Section title={parting ? "Where they part" : "Actions"}>
      {alike.length > 0 && (
        <Fold head={head}>
          {() =>
            alike.map((pair) => (
              <div key={pair.a.id} className={`border-line/60 border-t ${pair.endedOtherwise ? "bg-mark/25" : ""}`}>
                <Columns>{(side) => <AlikeRound side={side} session={ids[side]} round={pair[side]} />}</Columns>
              </div>
            ))
          }
        </Fold>
      )}
      {parting && (
        <Columns>
          {(side) => {
            const round = parting[side];
            if (round) return <PartingRound side={side} session={ids[side]} round={round} />;
            return <p className="m-auto p-6 text-faint">It has no more rounds.</p>;
          }}
        </Columns>
      )}
      <Notes gaps={gaps} />
    </Section>
  );
}
