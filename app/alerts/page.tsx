import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AlertsScreen } from "@/components/alerts/alerts-screen";
import { hasBacklog } from "@/db/evidence/waiting";
import { alertOverview } from "@/db/queries/alert-groups";
import { loadConfig } from "@/db/store/config";
import { currentRevision } from "@/db/store/counters";
import { RefreshAfter } from "../live";
import { firstValues, type SearchParams } from "../search-params";
import { store } from "../store";

export const metadata: Metadata = { title: "Alerts" };

const LIMITS = { eachKind: 5, oneKind: 100 };

export default async function AlertsPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const { show, kind, limit: given } = await firstValues(searchParams);
  const revision = currentRevision(store());
  const view = show === "notes" || show === "silenced" ? show : "open";
  const limit = kind ? Math.max(LIMITS.oneKind, Number.parseInt(given ?? "", 10) || 0) : LIMITS.eachKind;
  return (
    <RefreshAfter revision={revision}>
      <AlertsScreen
        view={view}
        isOneKind={Boolean(kind)}
        {...alertOverview(store(), view, Math.min(limit, Number.MAX_SAFE_INTEGER), kind)}
        isPartial={hasBacklog(store())}
        problem={loadConfig(store()).problem}
      />
    </RefreshAfter>
  );
}
