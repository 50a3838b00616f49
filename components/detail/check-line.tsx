// Whether a test, build or lint run passed, and what that rests on.

import { CircleCheck, CircleSlash, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { ToolCall } from "@/core/model/calls";
import type { CheckDetail } from "@/core/session/details";

const LOOKS = {
  passed: { icon: CircleCheck, label: "Check passed", tone: "text-good" },
  failed: { icon: CircleX, label: "Check failed", tone: "text-bad" },
  unstarted: { icon: CircleSlash, label: "Nothing was checked", tone: "text-warn" },
};

function noteOf({ check, failed }: ToolCall, basis: CheckDetail["basis"]): string | undefined {
  if (basis === "later") return "It ended later, in the background.";
  if (basis === "exit") return "By its exit code.";
  if (basis === "silence") return "It reported no failure, as it would have.";
  if (check === "failed" && !failed) return "The exit code did not show it.";
  return check === "passed" && failed ? "Something else in the command failed." : undefined;
}

export function CheckLine({ call, detail }: { call: ToolCall; detail: CheckDetail | undefined }): ReactNode {
  const state = call.check ?? (detail?.basis === "unstarted" ? detail.basis : undefined);
  if (!state) return null;
  const { icon: Icon, label, tone } = LOOKS[state];
  return (
    <p className="flex flex-wrap items-baseline gap-x-3 px-3 py-1.5 text-xs leading-5">
      <span className={`flex shrink-0 items-baseline gap-1.5 font-medium ${tone}`}>
        <Icon size={13} aria-hidden className="self-center" />
        {label}
      </span>
      {detail?.line && <samp className="min-w-0 font-mono wrap-anywhere">{detail.line}</samp>}
      <span className="text-soft">{noteOf(call, detail?.basis)}</span>
    </p>
  );
}
