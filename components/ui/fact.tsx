import type { ReactNode } from "react";

/** A row of a `dl` with two columns. */
export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-faint text-xs/5">{name}</dt>
      <dd className="min-w-0 space-y-1 leading-5 wrap-anywhere">{children}</dd>
    </>
  );
}
