import { Brain } from "lucide-react";
import type { ReactNode } from "react";
import type { OutputBlock } from "@/core/model/claims";
import { roundTitle } from "@/core/model/describe";
import type { Round } from "@/core/model/rounds";
import { preview } from "@/core/util/text";
import { AlertCard } from "../alerts/alert-card";
import { BreachCard } from "../replay/breach";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { Markdown } from "../text/markdown";
import { Fold } from "../ui/fold";
import { Badge } from "../ui/status";
import { CallCard } from "./call-card";
import { WhyThis } from "./candidates";
import { EndLines } from "./decision-line";
import { MarkDetail } from "./mark-detail";

function Output({ block: { type, text } }: { block: OutputBlock }): ReactNode {
  if (type === "text") return <Markdown text={text} />;
  const head = (
    <>
      <Brain size={13} className="shrink-0 text-by-model" />
      <span className="text-soft">Thinking</span>
      <span className="truncate text-faint">{preview(text)}</span>
    </>
  );
  return (
    <div className="rounded-lg border border-dashed">
      <Fold head={head}>
        {() => (
          <div className="px-3 pb-3 text-soft">
            <Markdown text={text} />
          </div>
        )}
      </Fold>
    </div>
  );
}

function Failure({ label, status, error }: { label: string; status?: number; error?: string }): ReactNode {
  return (
    <p className="flex items-start gap-2">
      <Badge tone="warn">
        {label}
        {status !== undefined && status >= 400 && ` ${status}`}
      </Badge>
      <span className="text-soft wrap-anywhere">{error}</span>
    </p>
  );
}

/** What the model answered, the calls that it asked for, and what came of them. */
export function DidTab({ round }: { round: Round }): ReactNode {
  const { alerts, project } = useReplay().session;
  return (
    <Loaded view="detail" of={round}>
      {({ output, calls }, shown) => (
        <>
          {alerts
            .filter((alert) => alert.round === shown.id && alert.silenced !== "muted")
            .map((alert) => (
              <AlertCard key={alert.id} alert={alert} project={project} />
            ))}
          {shown.breaches?.map((breach, index) => (
            <BreachCard key={index} breach={breach} />
          ))}
          {shown.retries.map((retry, index) => (
            <Failure key={retry.id} label={`attempt ${index + 1} failed`} status={retry.status} error={retry.error} />
          ))}
          {output.map((block, index) => (
            <Output key={index} block={block} />
          ))}
          {calls.length === 0 && shown.text !== "" && <WhyThis round={shown} />}
          {output.length + calls.length === 0 && !shown.error && <p className="text-faint">{roundTitle(shown)}</p>}
          {shown.error && <Failure label="failed" status={shown.status} error={shown.error} />}
          {shown.toolCalls.map((call, index) => (
            <CallCard key={call.id} call={call} detail={calls[index]}>
              <WhyThis round={shown} call={call.id} />
            </CallCard>
          ))}
          {shown.marks.map((mark, index) => (
            <MarkDetail key={index} mark={mark} />
          ))}
          {shown.end && (
            <div className="border-t pt-3">
              <EndLines end={shown.end} />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
