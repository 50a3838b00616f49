import { ShieldCheck, ShieldOff, SunMoon } from "lucide-react";
import type { ReactNode } from "react";
import { describeMasking, type Masked } from "@/core/share/vocabulary";

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

/** Stands where the dashboard has its own bar. */
export function ExportedBar({
  masked,
  version,
  icon,
}: {
  masked: Masked[] | null;
  version: string;
  icon?: string;
}): ReactNode {
  const note = describeMasking(masked);
  return (
    <header className="flex h-10 shrink-0 items-center gap-5 border-b bg-panel px-4">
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
      <button
        type="button"
        onClick={switchTheme}
        aria-label="Switch between light and dark"
        title="Light or dark"
        className="text-faint hover:text-ink"
      >
        <SunMoon size={16} />
      </button>
    </header>
  );
}
