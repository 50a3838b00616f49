import type { ReactNode } from "react";
import { describeCallDecision } from "@/core/describe";
import { formatDuration, relativeTo } from "@/core/format";
import type { CallDetail } from "@/core/inspect/detail";
import type { Action, ToolCall } from "@/core/vocabulary";
import { Fold } from "../ui/fold";
import { LongText } from "../ui/long-text";
import { Markdown } from "../ui/markdown";
import { CallStatus } from "../ui/status";
import { ActionView } from "./action-view";
import { DecisionLine } from "./decision-line";

function subtitleOf(action: Action | undefined, project: string | null): string | undefined {
  if (!action) return undefined;
  if ("path" in action) return relativeTo(project, action.path);
  return "description" in action ? action.description : undefined;
}

function Result({
  call,
  detail: { action, result, resultAsSent, fullOutput },
}: {
  call: ToolCall;
  detail: CallDetail;
}): ReactNode {
  if (result === undefined) return null;
  const succeeded = call.outcome === "ran" && !call.failed;
  // The change says it all, and the result only confirms it.
  const isReceipt = succeeded && (action?.kind === "edit" || action?.kind === "write" || action?.kind === "checklist");
  return (
    <>
      <div className={`px-3 py-2 ${call.outcome === "denied" ? "bg-bad/5" : succeeded ? "text-soft" : "bg-warn/5"}`}>
        {!resultAsSent && (
          <p className="mb-1 text-faint text-xs">The tool's own output. The model may have been given other text.</p>
        )}
        {succeeded && action?.kind === "delegate" ? (
          <Markdown text={result} />
        ) : (
          <LongText text={result || "(no output)"} lines={isReceipt ? 1 : 14} />
        )}
      </div>
      {fullOutput !== undefined && (
        <Fold head={<span className="text-soft text-xs">The whole output, which the model did not see</span>}>
          {() => (
            <div className="px-3 pb-2">
              <LongText text={fullOutput} lines={40} />
            </div>
          )}
        </Fold>
      )}
    </>
  );
}

export function CallCard({
  call,
  detail,
  project,
  children,
}: {
  children?: ReactNode;
  call: ToolCall;
  detail: CallDetail | undefined;
  project: string | null;
}): ReactNode {
  const { tool, decision, durationMs } = call;
  return (
    <article
      aria-label={`${tool} call`}
      className={`divide-y overflow-hidden rounded-lg border ${call.parent ? "ml-6" : ""}`}
    >
      <header className="flex items-center gap-2 bg-panel px-3 py-1.5">
        <h3 className="font-medium wrap-anywhere">{tool}</h3>
        <span className="min-w-0 flex-1 text-soft wrap-anywhere">{subtitleOf(detail?.action, project)}</span>
        <CallStatus call={call} />
        {durationMs !== undefined && (
          <span className="text-faint text-xs tabular-nums">{formatDuration(durationMs)}</span>
        )}
      </header>
      {detail?.action && <ActionView action={detail.action} />}
      {detail && <Result call={call} detail={detail} />}
      <footer className="space-y-1.5 px-3 py-1.5 empty:hidden">
        {(decision.by !== "unknown" || decision.detail) && (
          <DecisionLine decision={decision} label={describeCallDecision(call)} />
        )}
        {children}
      </footer>
    </article>
  );
}
