import type { ReactNode } from "react";
import type { Action } from "@/core/model/actions";
import type { ToolCall } from "@/core/model/calls";
import { describeCallDecision } from "@/core/model/decision-words";
import { describeWait } from "@/core/model/describe";
import type { CallDetail } from "@/core/session/details";
import { formatDuration, relativeTo } from "@/core/util/format";
import { ModBadges } from "../replay/mod-badges";
import { useReplay } from "../replay/replay-context";
import { Prose } from "../text/markdown";
import { CallStatus } from "../ui/status";
import { ActionView } from "./action-view";
import { CallResult } from "./call-result";
import { CheckLine } from "./check-line";
import { DecisionLine } from "./decision-line";

function subtitleOf(action: Action | undefined, project: string | null): string | undefined {
  if (!action) return undefined;
  if ("path" in action) return relativeTo(project, action.path);
  return "description" in action ? action.description : undefined;
}

interface CallCardProps {
  children?: ReactNode;
  call: ToolCall;
  detail: CallDetail | undefined;
}

export function CallCard({ call, detail, children }: CallCardProps): ReactNode {
  const { project } = useReplay().session;
  const { tool, decision, durationMs } = call;
  const wait = describeWait(call);
  return (
    <article
      aria-label={`${tool} call`}
      className={`divide-y overflow-hidden rounded-lg border ${call.parent ? "ml-6" : ""}`}
    >
      <header className="flex items-center gap-2 bg-panel px-3 py-1.5">
        <h3 className="font-medium wrap-anywhere">{tool}</h3>
        <span className="min-w-0 flex-1 text-soft wrap-anywhere">{subtitleOf(detail?.action, project)}</span>
        <ModBadges call={call} />
        <CallStatus call={call} />
        {wait && <span className="text-faint text-xs tabular-nums">{wait}</span>}
        {durationMs !== undefined && (
          <span className="text-faint text-xs tabular-nums">{formatDuration(durationMs)}</span>
        )}
      </header>
      {detail?.action && <ActionView action={detail.action} patch={detail.patch} />}
      <CheckLine call={call} detail={detail?.grounds} />
      {detail && <CallResult call={call} detail={detail} />}
      {decision.said && (
        <div className="border-l-2 border-l-by-human px-3 py-2">
          <p className="text-by-human text-xs">
            You said, on {call.outcome === "denied" ? "refusing" : "approving"} it
          </p>
          <Prose text={decision.said} lines={8} />
        </div>
      )}
      <footer className="space-y-1.5 px-3 py-1.5 empty:hidden">
        {(decision.by !== "unknown" || decision.detail) && (
          <DecisionLine decision={decision} label={describeCallDecision(call)} />
        )}
        {children}
      </footer>
    </article>
  );
}
