import {
  AlarmClock,
  Bell,
  Bot,
  Code,
  CornerDownRight,
  type LucideIcon,
  Mail,
  MessageSquare,
  Puzzle,
  RotateCw,
  SquareSlash,
  Undo2,
  User,
  Webhook,
} from "lucide-react";
import { Fragment, memo, type ReactNode } from "react";
import { isOpen } from "@/core/model/alerts";
import type { ToolCall } from "@/core/model/calls";
import { DECIDER_NAMES, describeEnd } from "@/core/model/decision-words";
import type { Decision } from "@/core/model/decisions";
import { CORRECTS, describeWait, ORIGIN_NAMES, REWOUND, roleOf, roundTitle, threadName } from "@/core/model/describe";
import type { HookRun } from "@/core/model/hook-runs";
import { HOOK_OUTCOME_NAMES, hookWentWrong } from "@/core/model/hook-runs";
import { isNotableMark, isRoutine } from "@/core/model/notable";
import { inAgentLoop } from "@/core/model/rounds";
import type { Breach } from "@/core/model/rules";
import type { Turn, TurnOrigin } from "@/core/model/session";
import type { ReplayStep, RoundStep } from "@/core/model/timeline";
import { formatDate, formatDuration, plural, shortCommand, shortTool } from "@/core/util/format";
import { capitalised, scriptNameIn } from "@/core/util/text";
import { AlertLine } from "../alerts/alert-line";
import { Chevron } from "../ui/chevron";
import { DeciderTag } from "../ui/decider";
import { Badge, CallStatus, MarkLine, SaidLine } from "../ui/status";
import { BreachLine, RepeatedBreaches } from "./breach";
import { ModBadges } from "./mod-badges";
import { useReplay } from "./replay-context";

const ORIGIN_ICONS: Record<TurnOrigin, LucideIcon> = {
  human: User,
  host: Code,
  task: Bell,
  command: SquareSlash,
  agent: Mail,
  timer: AlarmClock,
  plugin: Puzzle,
  unknown: MessageSquare,
};
export const INDENT_PX = 20;
export const LABEL_PX = 44;

export function Duration({ ms }: { ms: number | undefined }): ReactNode {
  return (
    <span className="w-14 shrink-0 whitespace-nowrap text-right text-faint text-xs tabular-nums">
      {ms !== undefined && formatDuration(ms)}
    </span>
  );
}

function EndLine({ end }: { end: Decision }): ReactNode {
  return (
    <div className="flex h-5 items-center">
      <DeciderTag by={end.by}>{describeEnd(end)}</DeciderTag>
    </div>
  );
}

function CallLine({ call, repeats }: { call: ToolCall; repeats: Breach[] }): ReactNode {
  const { session, query } = useReplay();
  const wait = describeWait(call);
  const isQuiet = isRoutine(call) || (call.outcome === "invalid" && query.by !== call.decision.by);
  return (
    <div className="flex h-5 items-center gap-2">
      {call.parent && <CornerDownRight size={12} aria-label="Made by the call above" className="shrink-0 text-faint" />}
      <span className="max-w-[45%] shrink-0 truncate font-medium">{shortTool(call.tool)}</span>
      <span title={call.target} className="min-w-0 flex-1 truncate font-mono text-soft text-xs">
        {shortCommand(session.project, call.target)}
      </span>
      {!isQuiet && (
        <DeciderTag by={call.decision.by}>
          {["hook", "mod"].includes(call.decision.mechanism)
            ? call.decision.mechanism
            : DECIDER_NAMES[call.decision.by]}
          {call.outcome === "ran" && call.decision.by !== "unknown" && " allowed"}
          {call.outcome === "never_ran" && call.resultBy && " answered"}
        </DeciderTag>
      )}
      <RepeatedBreaches breaches={repeats} />
      <ModBadges call={call} />
      <CallStatus call={call} />
      {wait && <span className="shrink-0 text-faint text-xs tabular-nums">{wait}</span>}
      <Duration ms={call.durationMs} />
    </div>
  );
}

function HookLines({ hooks }: { hooks: HookRun[] }): ReactNode {
  return hooks.filter(hookWentWrong).map((hook, index) => (
    <div key={index} className="flex h-5 items-center gap-1 text-warn text-xs">
      <Webhook size={12} className="shrink-0" />
      <span className="truncate">
        {hook.event} hook {HOOK_OUTCOME_NAMES[hook.outcome]}
        {hook.command && `: ${scriptNameIn(hook.command) ?? hook.command}`}
      </span>
    </div>
  ));
}

interface TurnRowProps {
  turn: Turn;
  /** Where it can fold. */
  chevron?: ReactNode;
  /** What it holds, while it is folded. */
  contents?: ReactNode;
}

export function TurnRow({ turn, chevron, contents }: TurnRowProps): ReactNode {
  const Icon = ORIGIN_ICONS[turn.origin];
  const sender = turn.from ?? (turn.origin === "timer" && ORIGIN_NAMES.timer);
  return (
    <div className={`flex gap-2 border-line/70 pr-3 ${contents ? "border-b py-1.5" : "border-y py-2"}`}>
      <span className="flex h-5 shrink-0 items-center justify-end gap-0.5" style={{ width: LABEL_PX - 8 }}>
        {chevron}
        <Icon
          size={14}
          aria-label={ORIGIN_NAMES[turn.origin]}
          className={turn.origin === "human" ? "text-by-human" : "text-faint"}
        />
      </span>
      <div className="min-w-0 flex-1">
        <div className="flex gap-2">
          <p
            className={`min-w-0 flex-1 font-medium leading-5 ${contents ? "truncate" : "line-clamp-2 wrap-anywhere"} ${turn.rewound ? "text-faint line-through" : ""}`}
          >
            {sender && <span className="mr-1.5 text-source-agent">{sender}</span>}
            {turn.prompt || <span className="font-normal text-faint">The prompt was not recorded</span>}
          </p>
          {turn.corrects && (
            <span title={CORRECTS} className="flex h-5 items-center">
              <Badge tone="warn">correction</Badge>
            </span>
          )}
          {contents}
        </div>
        {turn.rewound && (
          <div className="flex h-5 items-center gap-1 text-warn text-xs">
            <Undo2 size={12} className="shrink-0" />
            {REWOUND}
          </div>
        )}
        {turn.marks.map((mark, index) => (!contents || isNotableMark(mark)) && <MarkLine key={index} mark={mark} />)}
        <HookLines hooks={turn.hooks} />
        {turn.end && <EndLine end={turn.end} />}
      </div>
      <time
        suppressHydrationWarning
        title={formatDate(turn.startedAt)}
        className="text-faint text-xs tabular-nums leading-5"
      >
        {formatDate(turn.startedAt).slice(11)}
      </time>
    </div>
  );
}

interface ThreadRowProps {
  step: Extract<ReplayStep, { kind: "thread" }>;
  isFolded: boolean;
  notable: number;
}

export function ThreadRow({ step, isFolded, notable }: ThreadRowProps): ReactNode {
  const { thread, rounds, depth } = step;
  const [first, last] = [rounds[0], rounds.at(-1)];
  return (
    <div
      className="@container flex h-7 cursor-pointer items-center gap-2 pr-3 text-soft"
      style={{ paddingLeft: LABEL_PX + (depth - 1) * INDENT_PX }}
    >
      <Chevron isFolded={isFolded} />
      <Bot size={14} className="shrink-0 text-source-agent" />
      <span className={`shrink-0 font-medium text-ink ${thread.description ? "@max-lg:sr-only" : ""}`}>
        {thread.role ? `${capitalised(roleOf(thread))} ${threadName(thread) ?? ""}` : (thread.agent ?? "Subagent")}
      </span>
      <span className="min-w-0 flex-1 truncate" title={thread.agent}>
        {thread.description}
      </span>
      {notable > 0 && <span className="shrink-0 text-warn text-xs">{notable} notable</span>}
      <span className="shrink-0 text-faint text-xs">
        {plural(rounds.filter(inAgentLoop).length || rounds.length, "round")}
      </span>
      <Duration ms={first && last && last.startedAt + (last.durationMs ?? 0) - first.startedAt} />
    </div>
  );
}

export const RoundRow = memo(function RoundRow({ step }: { step: RoundStep }): ReactNode {
  const { round, label, depth } = step;
  const alerts = useReplay().session.alerts.filter(({ silenced }) => !silenced);
  const isInLoop = alerts.some((alert) => alert.family === "loop" && isOpen(alert) && alert.rounds.includes(round.id));
  const title = roundTitle(round);
  const repeats = round.breaches?.filter(({ isRepeat }) => isRepeat) ?? [];
  const tone = round.state === "failed" ? "text-bad" : label === "" ? "text-faint italic" : "text-soft";
  return (
    <div
      className={`flex gap-2 py-1 pr-3 ${depth > 0 ? "border-source-agent/40 border-l" : ""}`}
      style={{ marginLeft: depth && LABEL_PX + 6 + (depth - 1) * INDENT_PX }}
    >
      <span
        className={`shrink-0 text-right text-xs tabular-nums leading-5 ${isInLoop ? "font-semibold text-warn" : "text-faint"}`}
        style={{ minWidth: depth ? LABEL_PX : LABEL_PX - 8 }}
      >
        {label}
      </span>
      <div className="min-w-0 flex-1">
        {round.retries.length > 0 && (
          <div className="flex h-5 items-center gap-1 text-warn text-xs">
            <RotateCw size={12} />
            After {plural(round.retries.length, "failed attempt")}
          </div>
        )}
        {title && (
          <div className="flex h-5 items-center gap-2">
            <span className={`min-w-0 flex-1 truncate ${tone}`}>{title}</span>
            <RepeatedBreaches breaches={repeats.filter(({ call }) => !call)} />
            <Duration ms={round.durationMs} />
          </div>
        )}
        {round.toolCalls.map((call) => (
          <Fragment key={call.id}>
            <CallLine call={call} repeats={repeats.filter((breach) => breach.call === call.id)} />
            <SaidLine said={call.decision.said} />
          </Fragment>
        ))}
        {round.breaches?.map((breach, index) => !breach.isRepeat && <BreachLine key={index} breach={breach} />)}
        <HookLines hooks={round.hooks} />
        {alerts
          .filter((alert) => alert.round === round.id)
          .map((alert) => (
            <AlertLine key={alert.id} alert={alert} />
          ))}
        {round.marks.map((mark, index) => mark.kind !== "message" && <MarkLine key={index} mark={mark} />)}
        {round.end && <EndLine end={round.end} />}
        {round.marks.map((mark, index) => mark.kind === "message" && <MarkLine key={index} mark={mark} />)}
      </div>
    </div>
  );
});
