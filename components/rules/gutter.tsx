import { Check, CircleDashed, CircleHelp, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { gutterOf } from "@/core/analysis/rules/wording";
import type { Rule } from "@/core/model/rules";

const COLORS: Record<Rule["status"], string> = {
  broken: "font-medium text-warn",
  never_broken: "text-good",
  unknown: "text-soft",
  never_applied: "text-soft",
  unchecked: "text-faint",
};

export function Gutter({ rule }: { rule: Rule }): ReactNode {
  const { status, kept, broken, unknown } = rule;
  return (
    <span className={`flex h-5 items-center gap-1.5 whitespace-nowrap text-xs tabular-nums ${COLORS[status]}`}>
      {status === "broken" && unknown === 0 && (
        <span aria-hidden className="flex h-2 w-10 shrink-0 gap-px overflow-hidden rounded-sm">
          {kept > 0 && <span className="min-w-0.5 bg-good" style={{ flexGrow: kept }} />}
          <span className="min-w-0.5 bg-warn/35" style={{ flexGrow: broken }} />
        </span>
      )}
      {status === "never_broken" && <Check size={13} />}
      {status === "unknown" && <CircleHelp size={13} />}
      {status === "never_applied" && <CircleDashed size={13} />}
      {gutterOf(rule)}
      {rule.enforced && (
        <ShieldCheck size={13} role="img" aria-label="enforced" className="ml-auto shrink-0 text-good" />
      )}
    </span>
  );
}
