import type { ReactNode } from "react";
import type { Line } from "@/core/analysis/prove/vocabulary";
import { SourceLabel } from "../ui/source";

const MAX_LINES = 50;

export function LineList({ lines, project }: { lines: Line[]; project: string | null }): ReactNode {
  return (
    <div className="max-h-36 overflow-y-auto">
      {lines.slice(0, MAX_LINES).map(({ text, source, label }, index) => (
        <div key={index} className="px-3 py-1.5 text-xs">
          <SourceLabel source={source} label={label} project={project} />
          <span className="code line-clamp-3">{text}</span>
        </div>
      ))}
    </div>
  );
}
