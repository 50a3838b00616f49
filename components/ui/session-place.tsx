import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { branchLabel, projectName } from "@/core/model/projects";
import type { Summary } from "@/core/model/session";

/** A session's project, and its branch or worktree. */
export function SessionPlace({ session, className = "" }: { session: Summary; className?: string }): ReactNode {
  const [name, branch] = [projectName(session), branchLabel(session)];
  if (!name) return null;
  return (
    <span title={session.project ?? undefined} className={`inline-flex min-w-0 items-baseline gap-2 ${className}`}>
      <span className="shrink-0">{name}</span>
      {branch && (
        <span className="inline-flex min-w-0 items-baseline gap-0.5">
          <GitBranch size={11} aria-label="on" className="shrink-0 self-center" />
          <span className="truncate">{branch}</span>
        </span>
      )}
    </span>
  );
}
