import { HeartPulse } from "lucide-react";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { CommandLine } from "@/components/ui/command-line";
import { Placeholder } from "@/components/ui/placeholder";
import { StillReading } from "@/components/ui/so-far";
import { reportOf } from "@/core/analysis/health/report";
import { NO_TREND } from "@/core/analysis/health/trend/vocabulary";
import { healthPath } from "@/core/model/paths";
import { hasBacklog } from "@/db/evidence/waiting";
import { isProjectWaiting, isScanWaiting } from "@/db/queries/readiness";
import { evalRunsOf } from "@/db/sessions/evals";
import { knownProjects, latestScan, scanBefore } from "@/db/sessions/scans";
import { currentRevision } from "@/db/store/counters";
import { RefreshAfter } from "../live";
import { firstValues, type SearchParams } from "../search-params";
import { store } from "../store";
import { LiveHealth } from "./live-health";

export const metadata: Metadata = { title: "Health" };

export default async function HealthPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const query = await firstValues(searchParams);
  const revision = currentRevision(store());
  const projects = knownProjects(store());
  const project = query.project ? projects.find((known) => known === query.project) : projects[0];
  if (!project && hasBacklog(store()))
    return (
      <RefreshAfter revision={revision}>
        <StillReading isPage>The project opens here once one of its sessions is listed.</StillReading>
      </RefreshAfter>
    );
  if (!project)
    return (
      <RefreshAfter revision={revision}>
        <Placeholder
          isPage
          icon={HeartPulse}
          title={query.project ? "Reins does not know that project" : "No project yet"}
        >
          <p>Scan one from its folder. It needs no recorded sessions, and nothing in it is run or changed.</p>
          <CommandLine command="reins gc" />
        </Placeholder>
      </RefreshAfter>
    );
  // The latest project changes whenever an agent works in another, and the page must stay with this one.
  if (!query.project) redirect(healthPath(project, { ...query, project }));
  const scan = latestScan(store(), project);
  const isWaiting = isProjectWaiting(store(), project);
  const loaded =
    query.tab === "trend" && !isWaiting
      ? (await import("@/collector/actions/health/trend")).projectTrend(store(), project)
      : undefined;
  const coverage =
    query.tab === "rules" && !isWaiting
      ? (await import("@/collector/actions/rules")).projectRules(project, store())
      : undefined;
  const trend = loaded?.trend ?? NO_TREND;
  const tried = trend.changes.findLast(({ after }) => after.loops);
  const change = trend.changes.find(({ id }) => id === query.change) ?? tried ?? trend.changes.at(-1);
  return (
    <RefreshAfter revision={revision}>
      <LiveHealth
        key={project}
        query={query}
        projects={projects}
        project={project}
        report={scan && reportOf(scan, scanBefore(store(), scan), trend)}
        isOutdated={Boolean(scan?.isPartial) && !isScanWaiting(store(), project)}
        isWaiting={isWaiting}
        coverage={coverage}
        trend={trend}
        chosen={loaded && change && { change, texts: loaded.textsOf(change) }}
        evalRun={evalRunsOf(store(), project).at(-1)}
      />
    </RefreshAfter>
  );
}
