import { Drama } from "lucide-react";
import type { ReactNode } from "react";

/** `ownDashboard` is empty where the user's own was not running when the demo started. */
export function DemoNote({ ownDashboard }: { ownDashboard: string }): ReactNode {
  return (
    <aside
      aria-label="Demo"
      className="flex shrink-0 items-center gap-2 border-b bg-selected px-4 py-1 text-soft text-xs"
    >
      <Drama size={13} className="shrink-0 text-accent" />
      <p className="min-w-0 flex-1 truncate">
        <strong className="font-medium text-ink">These sessions are scripted.</strong> No model was asked, and nothing
        that you do here touches your own data.
      </p>
      {ownDashboard ? (
        <a href={ownDashboard} className="text-accent underline">
          Back to your own sessions
        </a>
      ) : (
        <p>
          To see your own, run <code className="font-mono text-ink">reins</code>
        </p>
      )}
    </aside>
  );
}
