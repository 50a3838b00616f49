import {
  Bell,
  Bot,
  Brain,
  CircleDashed,
  CornerDownLeft,
  FileText,
  FoldVertical,
  GraduationCap,
  type LucideIcon,
  Palette,
  Plug,
  ScrollText,
  Sparkle,
  User,
  Webhook,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { SourceKind } from "@/core/model/vocabulary";

const ICONS: Record<SourceKind, LucideIcon> = {
  unknown: CircleDashed,
  system_prompt: ScrollText,
  tool_definition: Wrench,
  mcp: Plug,
  instructions: FileText,
  memory: Brain,
  output_style: Palette,
  skill: GraduationCap,
  agent: Bot,
  harness: Bell,
  hook: Webhook,
  summary: FoldVertical,
  user: User,
  model: Sparkle,
  tool_result: CornerDownLeft,
};

export function sourceColor(kind: SourceKind): string {
  return `var(--color-source-${kind})`;
}

export function SourceIcon({ kind }: { kind: SourceKind }): ReactNode {
  const Icon = ICONS[kind];
  return (
    <Icon
      size={13}
      strokeWidth={2.25}
      className="shrink-0"
      style={{ color: kind === "unknown" ? "var(--color-faint)" : sourceColor(kind) }}
    />
  );
}
