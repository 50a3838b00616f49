import type { ReactNode } from "react";

/** A page that scrolls as one centred column. `className` gives the column its width and spacing. */
export function Page({ className, children }: { className: string; children: ReactNode }): ReactNode {
  return (
    <main className="overflow-y-auto">
      <div className={`mx-auto ${className}`}>{children}</div>
    </main>
  );
}
