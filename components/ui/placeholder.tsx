import type { ReactNode } from "react";

export function Placeholder({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="m-auto max-w-md space-y-2 px-6 py-16 text-center">
      <p className="font-medium text-sm">{title}</p>
      {children && <div className="space-y-3 text-soft">{children}</div>}
    </div>
  );
}
