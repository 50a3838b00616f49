import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CompareScreen } from "@/components/compare/compare-screen";
import { PartnerPicker } from "@/components/compare/partner-picker";
import { partnersOf } from "@/core/analysis/compare/partners";
import { hasBacklog } from "@/db/evidence/waiting";
import { listCandidates, loadComparison } from "@/db/queries/compare";
import { currentRevision } from "@/db/store/counters";
import { whileBeingRead } from "../being-read";
import { RefreshAfter } from "../live";
import { firstValues, type SearchParams } from "../search-params";
import { sessionAt } from "../session-at";
import { store } from "../store";

export const metadata: Metadata = { title: "Compare" };

function picker(id: string | undefined, words: string): ReactNode {
  const all = listCandidates(store());
  const own = all.find((session) => session.id === id);
  return <PartnerPicker own={own} words={words} isPartial={hasBacklog(store())} groups={partnersOf(own, all, words)} />;
}

export default async function ComparePage({ searchParams }: SearchParams): Promise<ReactNode> {
  const query = await firstValues(searchParams);
  const waiting = whileBeingRead(query.a, query.b);
  if (waiting) return waiting;
  const [a, b] = [query.a, query.b].map((prefix) => (prefix ? sessionAt(prefix).id : undefined));
  const comparison = a && b && a !== b ? loadComparison(store(), { a, b }) : undefined;
  return (
    <RefreshAfter revision={currentRevision(store())}>
      {comparison ? <CompareScreen key={`${a} ${b}`} {...comparison} /> : picker(a ?? b, query.q ?? "")}
    </RefreshAfter>
  );
}
