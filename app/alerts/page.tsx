import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AlertsScreen } from "@/components/alerts/alerts-screen";
import { isOpen } from "@/core/alerts/describe";
import { groupAlerts } from "@/core/alerts/groups";
import { listAlerts, silencedNames } from "@/db/alerts";
import { loadConfig } from "@/db/config";
import { currentRevision } from "@/db/counters";
import { RefreshAfter } from "../live";
import { firstValues, type SearchParams } from "../search-params";
import { store } from "../store";

export const metadata: Metadata = { title: "Alerts" };

const LIMITS = { eachKind: 5, oneKind: 500 };

export default async function AlertsPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const { show, kind } = await firstValues(searchParams);
  const revision = currentRevision(store());
  const all = listAlerts(store());
  const views = {
    open: all.filter(isOpen),
    notes: all.filter(({ level, silenced }) => level === "note" && !silenced),
    silenced: all.filter(({ silenced }) => silenced),
  };
  const view = show === "notes" || show === "silenced" ? show : "open";
  const chosen = views[view].filter((alert) => !kind || alert.kind === kind);
  return (
    <>
      <RefreshAfter revision={revision} />
      <AlertsScreen
        view={view}
        counts={{ open: views.open.length, notes: views.notes.length, silenced: views.silenced.length }}
        groups={groupAlerts(chosen, silencedNames(store()), kind ? LIMITS.oneKind : LIMITS.eachKind)}
        problem={loadConfig(store()).problem}
      />
    </>
  );
}
