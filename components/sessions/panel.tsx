import type { ReactNode } from "react";

export const TOGGLE =
  "flex h-6 items-center gap-1 whitespace-nowrap rounded px-1.5 text-soft text-xs hover:text-ink aria-pressed:bg-line/60 aria-pressed:text-ink";

interface PanelProps {
  title: string;
  note?: string;
  controls?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, note, controls, children }: PanelProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-h-0 min-w-0 flex-col overflow-hidden rounded-lg border">
      <div className="flex h-8 shrink-0 items-center gap-2 pr-1.5 pl-3">
        <h2 className="shrink-0 font-semibold">{title}</h2>
        <span className="min-w-0 flex-1 truncate text-faint text-xs">{note}</span>
        {controls}
      </div>
      {children}
    </section>
  );
}
