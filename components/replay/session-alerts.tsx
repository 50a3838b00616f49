import type { ReactNode } from "react";
import { isOpen } from "@/core/model/alerts";
import { AlertLine } from "../alerts/alert-line";
import { useReplay } from "./replay-context";

const LATEST = 3;

/** The session's latest open alerts. Each leads to its round. */
export function SessionAlerts(): ReactNode {
  const { session, change } = useReplay();
  const open = session.alerts.filter(isOpen);
  if (open.length === 0) return null;
  return (
    <nav aria-label="Alerts of this session" className="flex items-center gap-2">
      {open.slice(-LATEST).map((alert) => (
        <button
          key={alert.id}
          type="button"
          className="min-w-0"
          onClick={() =>
            change({ round: alert.round, turn: undefined, thread: undefined, tab: undefined, by: undefined })
          }
        >
          <AlertLine alert={alert} />
        </button>
      ))}
      {open.length > LATEST && <span className="shrink-0 text-faint text-xs">and {open.length - LATEST} earlier</span>}
    </nav>
  );
}
