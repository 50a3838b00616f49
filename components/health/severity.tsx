import { CircleX, Lightbulb, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Severity } from "@/core/model/health";

export const SEVERITY_LOOKS: Record<Severity, { icon: LucideIcon; color: string; heading: string }> = {
  error: { icon: CircleX, color: "text-bad", heading: "Errors: these do not work as written" },
  warning: { icon: TriangleAlert, color: "text-warn", heading: "Warnings" },
  info: { icon: Lightbulb, color: "text-accent", heading: "Suggestions" },
};

export function SeverityIcon({ severity }: { severity: Severity }): ReactNode {
  const { icon: Icon, color } = SEVERITY_LOOKS[severity];
  return <Icon role="img" aria-label={severity} size={14} className={`shrink-0 ${color}`} />;
}
