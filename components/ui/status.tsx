import {
  CircleAlert,
  Diamond,
  FoldVertical,
  Hand,
  Hourglass,
  Info,
  type LucideIcon,
  Mail,
  Target,
  Terminal,
  ToggleRight,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ToolCall } from "@/core/model/calls";
import { callStatus, markLabel } from "@/core/model/describe";
import type { Mark } from "@/core/model/rounds";
import { preview } from "@/core/util/text";

const TONES = {
  good: "bg-good/12 text-good",
  bad: "bg-bad/12 text-bad",
  warn: "bg-warn/12 text-warn",
  quiet: "bg-line/60 text-soft",
};

export type Tone = keyof typeof TONES;

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={`shrink-0 rounded px-1.5 font-medium text-[11px] leading-[18px] ${TONES[tone]}`}>{children}</span>
  );
}

export function CallStatus({ call }: { call: Pick<ToolCall, "outcome" | "failed" | "check"> }): ReactNode {
  const status = callStatus(call);
  return (
    status && (
      <Badge tone={call.outcome === "denied" ? "bad" : call.outcome === "pending" ? "quiet" : "warn"}>{status}</Badge>
    )
  );
}

const MARKS: Record<Mark["kind"], { icon: LucideIcon; tone: string }> = {
  compaction: { icon: FoldVertical, tone: "text-accent" },
  steer: { icon: Hand, tone: "text-by-human" },
  queued: { icon: Hourglass, tone: "text-soft" },
  stdout: { icon: Terminal, tone: "text-soft" },
  stderr: { icon: CircleAlert, tone: "text-warn" },
  mode: { icon: ToggleRight, tone: "text-faint" },
  step: { icon: Diamond, tone: "text-by-rule" },
  message: { icon: Mail, tone: "text-source-agent" },
  goal: { icon: Target, tone: "text-by-mixed" },
  notice: { icon: Info, tone: "text-faint" },
};

/** `label` replaces that of its kind. */
export function MarkLine({
  mark,
  label = markLabel(mark),
  inFull,
}: {
  mark: Mark;
  label?: string;
  inFull?: boolean;
}): ReactNode {
  const { icon: Icon, tone } = MARKS[mark.kind];
  const isSaid = mark.kind === "steer" || mark.kind === "queued" || mark.kind === "message" || mark.kind === "goal";
  return (
    <div className={`flex gap-1 text-xs leading-5 ${tone}`}>
      <Icon size={12} className="mt-1 shrink-0" />
      <span
        className={inFull ? "whitespace-pre-wrap wrap-anywhere" : isSaid ? "line-clamp-2 wrap-anywhere" : "truncate"}
      >
        {label && <span className="font-medium">{label}: </span>}
        {inFull ? mark.text : preview(mark.text, 400)}
      </span>
    </div>
  );
}

/** What a person typed when refusing, approving or answering a call. */
export function SaidLine({ said, inFull }: { said: string | undefined; inFull?: boolean }): ReactNode {
  return said && <MarkLine mark={{ kind: "steer", text: said }} label="You said" inFull={inFull} />;
}
