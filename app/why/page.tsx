import type { Metadata } from "next";
import type { ReactNode } from "react";
import { WhyScreen } from "@/components/why/why-screen";
import { parseQuery } from "@/core/analysis/why/query";
import { hasBacklog } from "@/db/evidence/waiting";
import { askWhy } from "@/db/queries/search";
import { isIndexBehind } from "@/db/search";
import { whileBeingRead } from "../being-read";
import { RefreshOnceRead } from "../live";
import { firstValues, type SearchParams } from "../search-params";
import { sessionAt } from "../session-at";
import { store } from "../store";

export const metadata: Metadata = { title: "Why" };

const LATEST_SESSIONS = 10;
const INDEX_BEHIND = "The newest records are not indexed yet, so they may be missing here.";

export default async function WhyPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const { q: text = "", session: prefix, limit: given } = await firstValues(searchParams);
  const waiting = whileBeingRead(prefix);
  if (waiting) return waiting;
  // A replay that was opened by the start of its id passes that on.
  const session = prefix ? sessionAt(prefix) : undefined;
  const limit = Number(given) || LATEST_SESSIONS;
  const query = parseQuery(text);
  const isPartial = !session && hasBacklog(store());
  const result = "problem" in query ? undefined : askWhy(store(), query, { session: session?.id, limit });
  const problem = "problem" in query && text.trim() !== "" ? query.problem : undefined;
  const lag = result && !session && !isPartial && isIndexBehind(store()) ? INDEX_BEHIND : undefined;
  return (
    <RefreshOnceRead isPartial={isPartial}>
      <WhyScreen
        key={text}
        text={text}
        session={session}
        limit={limit}
        result={result}
        isPartial={isPartial}
        note={problem ?? lag}
      />
    </RefreshOnceRead>
  );
}
