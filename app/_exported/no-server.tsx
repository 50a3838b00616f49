// Stands in for next/link and next/navigation in an exported page, which has no other pages to lead to.

import { type ReactNode, useMemo, useSyncExternalStore } from "react";

export default function Link({ className = "", children }: { className?: string; children: ReactNode }): ReactNode {
  return <span className={className.replace(/\b(text-accent|hover:\S+)/g, "")}>{children}</span>;
}

function onBack(notify: () => void): () => void {
  addEventListener("popstate", notify);
  return () => removeEventListener("popstate", notify);
}

export function useSearchParams(): URLSearchParams {
  const search = useSyncExternalStore(onBack, () => location.search);
  return useMemo(() => new URLSearchParams(search), [search]);
}
