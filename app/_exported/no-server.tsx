// Stands in for next/link and next/navigation in an exported page, which has no other pages to lead to.

import type { ReactNode } from "react";

export default function Link({ className = "", children }: { className?: string; children: ReactNode }): ReactNode {
  return <span className={className.replace(/\b(text-accent|hover:\S+)/g, "")}>{children}</span>;
}

const opened = new URLSearchParams(location.search);

export const useSearchParams = (): URLSearchParams => opened;
