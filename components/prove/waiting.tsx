import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { describeWait } from "@/core/analysis/prove/answer";
import type { Wait } from "@/core/analysis/prove/vocabulary";

/** Why no sample is coming in. */
export function Waiting({ wait }: { wait: Wait }): ReactNode {
  return (
    <p role="status" className="flex gap-1.5 text-warn wrap-anywhere">
      <Hourglass size={13} className="mt-1 shrink-0" />
      {describeWait(wait)}
    </p>
  );
}
