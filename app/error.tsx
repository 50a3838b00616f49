"use client";

import type { ReactNode } from "react";
import { Failed } from "@/components/ui/placeholder";

/** Of an error on the server, the browser is given only a digest. */
export default function PageError({ error }: { error: Error & { digest?: string } }): ReactNode {
  const reason = error.digest
    ? "The terminal that runs reins has the reason. Nothing that was recorded is lost."
    : `${error.message} Nothing that was recorded is lost.`;
  return <Failed isPage title="This page could not be shown" reason={reason} onRetry={() => location.reload()} />;
}
