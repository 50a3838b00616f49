import { CircleX, Unplug, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./ui/button";

/** It floats, so that a server that restarts does not push the page about. */
export function StoppedNote(): ReactNode {
  return (
    <aside
      aria-label="Connection"
      className="appears-late fixed bottom-5 left-1/2 z-20 flex w-max max-w-[92vw] -translate-x-1/2 items-center gap-3 rounded-xl border border-bad/50 bg-page px-4 py-2.5 shadow-2xl"
    >
      <Unplug size={18} className="shrink-0 text-bad" />
      <p role="alert">
        <span className="block font-medium">The dashboard has lost its server</span>
        <span className="text-soft">
          Run <code className="code text-ink">reins</code> again, and this page reconnects by itself.
        </span>
      </p>
    </aside>
  );
}

export function FailureNote({ reason, onClose }: { reason: string; onClose(): void }): ReactNode {
  return (
    <aside
      aria-label="Problem"
      className="fixed top-14 left-1/2 z-20 flex w-max max-w-[min(36rem,92vw)] -translate-x-1/2 items-center gap-3 rounded-xl border border-bad/50 bg-page py-2 pr-2 pl-4 shadow-2xl"
    >
      <CircleX size={16} className="shrink-0 text-bad" />
      <p role="alert" className="wrap-anywhere">
        {reason}
      </p>
      <Button aria-label="Close" onClick={onClose} className="icon-button">
        <X size={14} />
      </Button>
    </aside>
  );
}
