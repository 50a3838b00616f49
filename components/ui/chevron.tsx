import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export function Chevron({ isFolded }: { isFolded: boolean }): ReactNode {
  return (
    <ChevronRight
      size={13}
      aria-label={isFolded ? "Folded" : "Unfolded"}
      className={`shrink-0 text-faint ${isFolded ? "" : "rotate-90"}`}
    />
  );
}
