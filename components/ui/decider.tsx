import { CircleHelp, Cloud, Code, Diamond, type LucideIcon, Scale, Sparkle, User } from "lucide-react";
import type { ReactNode } from "react";
import type { Decider } from "@/core/model/decisions";

const ICONS: Record<Decider, LucideIcon> = {
  model: Sparkle,
  rule: Diamond,
  human: User,
  mixed: Scale,
  host: Code,
  api: Cloud,
  unknown: CircleHelp,
};

/** Some words in the colour, and with the icon, of whoever decided. */
export function DeciderTag({ by, children }: { by: Decider; children: ReactNode }): ReactNode {
  const Icon = ICONS[by];
  return (
    <span
      className="inline-flex shrink-0 items-baseline gap-1 whitespace-nowrap text-xs"
      style={{ color: `var(--color-by-${by})` }}
    >
      <Icon size={12} className="self-center" />
      {children}
    </span>
  );
}
