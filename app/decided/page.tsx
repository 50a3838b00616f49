import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RulingsScreen } from "@/components/decided/rulings-screen";
import { hasBacklog } from "@/db/evidence/waiting";
import { decidedBy } from "@/db/queries/decided";
import { currentRevision } from "@/db/store/counters";
import { RefreshAfter } from "../live";
import { firstValues, type SearchParams } from "../search-params";
import { store } from "../store";

export const metadata: Metadata = { title: "Decisions" };

const FIRST_ROWS = 200;

export default async function DecidedPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const { name = "", path, project, limit: given } = await firstValues(searchParams);
  const limit = Math.max(FIRST_ROWS, Number.parseInt(given ?? "", 10) || 0);
  return (
    <RefreshAfter revision={currentRevision(store())}>
      <RulingsScreen
        name={name}
        limit={limit}
        isPartial={hasBacklog(store())}
        {...decidedBy(store(), { name, path, project }, limit)}
      />
    </RefreshAfter>
  );
}
