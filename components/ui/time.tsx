"use client";

import type { ReactNode } from "react";
import { formatDate } from "@/core/util/format";

/** For the pages that only the server renders, since it does not know the reader's time zone. */
export function Time({ at, className }: { at: number; className?: string }): ReactNode {
  return (
    <time suppressHydrationWarning className={className}>
      {formatDate(at)}
    </time>
  );
}
