import { Eye, EyeOff, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import type { ToolCall } from "@/core/model/calls";
import type { HookRun } from "@/core/model/hook-runs";
import { HOOK_OUTCOME_NAMES, hookWentWrong } from "@/core/model/hook-runs";
import type { Round } from "@/core/model/rounds";
import type { Delivery } from "@/core/session/context/hook-delivery";
import { formatDuration } from "@/core/util/format";
import { indentJson } from "@/core/util/json";
import { startOf } from "@/core/util/text";
import type { HooksView } from "@/core/views/round/views";
import { Citation } from "../decided/citation";
import { RoundLink } from "../replay/round-link";
import { Loaded } from "../replay/source";
import { languageOfOutput } from "../text/languages";
import { LongText } from "../text/long-text";
import { Placeholder } from "../ui/placeholder";
import { Badge } from "../ui/status";

function Stream({ name, text }: { name: string; text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <div className="grid grid-cols-[4.5rem_minmax(0,1fr)] px-3 py-1.5">
      <span className="text-faint text-xs leading-5">{name}</span>
      <LongText text={indentJson(text)} original={text} language={languageOfOutput(text)} />
    </div>
  );
}

function DeliveryLine({ delivery }: { delivery: Delivery }): ReactNode {
  return (
    <p className="flex gap-2 px-3 py-1.5 text-xs leading-5">
      {delivery.state === "delivered" ? (
        <>
          <Eye size={13} className="mt-1 shrink-0 text-good" />
          <span>
            The model got {delivery.isCut ? "its start" : "it"} in{" "}
            <RoundLink id={delivery.round} also={{ tab: "saw", find: startOf(delivery.text, 80) }} />, {delivery.place}.
          </span>
        </>
      ) : (
        <>
          <EyeOff size={13} className={`mt-1 shrink-0 ${delivery.state === "withheld" ? "text-warn" : "text-faint"}`} />
          <span>
            {delivery.state === "withheld" && "The model did not get it. "}
            <span className="text-soft">{delivery.reason}</span>
          </span>
        </>
      )}
    </p>
  );
}

interface HookCardProps {
  run: HookRun;
  output?: HooksView[number];
  call?: ToolCall;
}

export function HookCard({ run, output, call }: HookCardProps): ReactNode {
  const { event, command, outcome, exitCode, durationMs, count } = run;
  const figures = [
    count !== undefined && `one result for ${count} hooks`,
    exitCode !== undefined && `exit ${exitCode}`,
    durationMs !== undefined && formatDuration(durationMs),
  ];
  return (
    <article aria-label={`${event} hook`} className="divide-y overflow-hidden rounded-lg border">
      <header className="flex items-center gap-2 bg-panel px-3 py-1.5">
        <h3 className="shrink-0 font-medium">{event}</h3>
        <span className="min-w-0 flex-1 truncate font-mono text-faint text-xs">{call?.target}</span>
        <Badge tone={outcome === "blocked" ? "bad" : hookWentWrong(run) ? "warn" : "quiet"}>
          {HOOK_OUTCOME_NAMES[outcome]}
        </Badge>
        <span className="shrink-0 text-faint text-xs tabular-nums">{figures.filter(Boolean).join(" · ")}</span>
      </header>
      {command && (
        <div className="grid grid-cols-[4.5rem_minmax(0,1fr)] px-3 py-1.5">
          <span className="text-faint text-xs leading-5">command</span>
          <Citation source={{ kind: "hook", hook: command }} />
        </div>
      )}
      <Stream name="output" text={output?.stdout} />
      <Stream name="error" text={output?.stderr} />
      {output?.delivery && <DeliveryLine delivery={output.delivery} />}
    </article>
  );
}

export function HooksTab({ round }: { round: Round }): ReactNode {
  if (round.hooks.length === 0) {
    return (
      <Placeholder icon={Webhook} title="No hook left a trace in this round">
        A hook that passes without printing anything may not be recorded.
      </Placeholder>
    );
  }
  return (
    <Loaded view="hooks" of={round}>
      {(hooks, shown) =>
        shown.hooks.map((run, index) => (
          <HookCard
            key={index}
            run={run}
            output={hooks[index]}
            call={shown.toolCalls.find((call) => call.id === run.call)}
          />
        ))
      }
    </Loaded>
  );
}
