import { Info, Repeat, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Alert } from "@/core/model/alerts";
import { isOpen } from "@/core/model/alerts";

export function AlertIcon({ alert, size = 13 }: { alert: Alert; size?: number }): ReactNode {
  const Icon = alert.level === "note" ? Info : alert.family === "loop" ? Repeat : TriangleAlert;
  return <Icon size={size} className={`shrink-0 ${isOpen(alert) ? "text-warn" : "text-faint"}`} />;
}

export function AlertLine({ alert }: { alert: Alert }): ReactNode {
  const tone = isOpen(alert) ? "my-0.5 rounded bg-warn/12 px-1.5 font-medium text-warn" : "text-faint";
  return (
    <span title={alert.message} className={`flex h-5 min-w-0 items-center gap-1 text-xs ${tone}`}>
      <AlertIcon alert={alert} size={12} />
      <span className="truncate">{alert.message}</span>
    </span>
  );
}
