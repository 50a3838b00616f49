import { ShieldCheck, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { describeMasking, type Masked } from "@/core/sharing/files/vocabulary";
import { REPLAY_SHORTCUTS, ShortcutSheet } from "../shortcut-sheet";
import { ThemeSwitch } from "../theme-switch";

interface ExportedBarProps {
  masked: Masked[] | null;
  version: string;
  icon?: string;
}

/** Stands where the dashboard has its own bar. */
export function ExportedBar({ masked, version, icon }: ExportedBarProps): ReactNode {
  const note = describeMasking(masked);
  return (
    <header className="flex h-10 shrink-0 items-center gap-4 border-b bg-panel pr-2.5 pl-4">
      <span title={`Exported by Reins ${version}`} className="flex shrink-0 items-center gap-2">
        <span aria-hidden style={{ backgroundImage: `url("${icon}")` }} className="size-5 bg-contain" />
        <span className="font-semibold text-sm">Reins</span>
        <span className="text-soft">Exported session</span>
      </span>
      <p role="note" title={note} className="ml-auto flex min-w-0 items-center gap-1.5 text-soft text-xs">
        {masked ? (
          <ShieldCheck size={14} className="shrink-0 text-good" />
        ) : (
          <ShieldOff size={14} className="shrink-0 text-warn" />
        )}
        <span className="truncate">{note}</span>
      </p>
      <div className="flex">
        <ShortcutSheet groups={[REPLAY_SHORTCUTS]} />
        <ThemeSwitch />
      </div>
    </header>
  );
}
