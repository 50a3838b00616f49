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
  Mail,
  Palette,
  Plug,
  ScrollText,
  Sparkle,
  User,
  Webhook,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Source, SourceKind } from "@/core/model/sources";
import { placeOf, SOURCE_NAMES } from "@/core/model/sources";
import { shortTarget } from "@/core/util/format";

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
  message: Mail,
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

const LINE_NOTES = {
  git: "The line is that of the file as git had it then. Edits that were not committed are unknown.",
  later_copy: "The line is that of a later copy of the file, which has the same text.",
  sent_text: "The file is not on record, so the line is counted in the text that was sent.",
};

interface SourceLabelProps {
  source: Source;
  label?: string;
  project: string | null;
}

/** Where a text came from: its kind, then its file and line, hook or name. */
export function SourceLabel({ source, label, project }: SourceLabelProps): ReactNode {
  const place = placeOf(source, project);
  const name = place
    ? shortTarget(null, place)
    : label?.toLowerCase() !== SOURCE_NAMES[source.kind].toLowerCase() && label;
  const title = [
    source.path,
    source.hook,
    source.commit && `Commit ${source.commit.slice(0, 7)}`,
    source.lineIn && LINE_NOTES[source.lineIn],
  ]
    .filter(Boolean)
    .join("\n");
  return (
    <span title={title || undefined} className="flex min-w-0 max-w-full items-center gap-2">
      <SourceIcon kind={source.kind} />
      <span className="shrink-0 text-soft">{SOURCE_NAMES[source.kind]}</span>{" "}
      {name && <span className="truncate font-medium">{name}</span>}
      {source.plugin && <span className="shrink-0 text-faint"> {source.plugin} plugin</span>}
    </span>
  );
}
