import type { ReactNode } from "react";

/** A heading over a framed list. */
export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="space-y-1.5">
      <h2 className="pt-1 font-medium text-faint text-xs">{title}</h2>
      <div className="divide-y divide-line/60 overflow-hidden rounded-lg border">{children}</div>
    </section>
  );
}
