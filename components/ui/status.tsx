import { Diamond, FoldVertical, Hand, Info, type LucideIcon, ToggleRight } from "lucide-react";
import type { ReactNode } from "react";
import { callStatus } from "@/core/model/describe";
import type { Mark, ToolCall } from "@/core/model/vocabulary";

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

export function CallStatus({ call }: { call: Pick<ToolCall, "outcome" | "failed"> }): ReactNode {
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
  mode: { icon: ToggleRight, tone: "text-faint" },
  step: { icon: Diamond, tone: "text-by-rule" },
  notice: { icon: Info, tone: "text-faint" },
};

export function MarkLine({ mark, inFull }: { mark: Mark; inFull?: boolean }): ReactNode {
  const { icon: Icon, tone } = MARKS[mark.kind];
  return (
    <div className={`flex gap-1 text-xs leading-5 ${tone}`}>
      <Icon size={12} className="mt-1 shrink-0" />
      <span className={inFull ? "wrap-anywhere" : "truncate"}>
        {mark.kind === "steer" && "You added: "}
        {mark.text}
      </span>
    </div>
  );
}
