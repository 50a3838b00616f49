import type { ReactNode } from "react";

export function UpgradeNote({ percent }: { percent: number }): ReactNode {
  return (
    <p role="note" className="shrink-0 border-b bg-panel px-4 py-1.5 text-soft">
      Reins was upgraded, and reads earlier sessions again while its server runs: {percent}%. The latest return first.
    </p>
  );
}
