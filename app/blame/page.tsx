import type { Metadata } from "next";
import type { ReactNode } from "react";
import { BlameScreen } from "@/components/blame/blame-screen";
import { hasBacklog } from "@/db/evidence/waiting";
import { knownProjects } from "@/db/sessions/scans";
import { RefreshOnceRead } from "../live";
import { firstValues, type SearchParams } from "../search-params";
import { store } from "../store";

export const metadata: Metadata = { title: "Blame" };

export default async function BlamePage({ searchParams }: SearchParams): Promise<ReactNode> {
  const { q = "", project: given } = await firstValues(searchParams);
  const text = q.trim();
  const projects = knownProjects(store());
  const project = projects.find((known) => known === given?.replaceAll("\\", "/"));
  const { blameAmong } = await import("@/collector/actions/blame");
  const isPartial = hasBacklog(store());
  const found = text ? blameAmong(store(), project ? [project] : projects, text) : undefined;
  const outcome = found && ("problem" in found ? { problem: found.problem } : { blame: found });
  return (
    <RefreshOnceRead isPartial={isPartial}>
      <BlameScreen
        key={`${text} ${project}`}
        text={text}
        projects={projects}
        project={project}
        isPartial={isPartial}
        {...outcome}
      />
    </RefreshOnceRead>
  );
}
