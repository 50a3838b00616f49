import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { WhyScreen } from "@/components/why/why-screen";
import { parseQuery } from "@/core/analysis/why/query";
import { askWhy } from "@/db/queries/search";
import { isIndexBehind } from "@/db/search";
import { loadSummary, matchSessions } from "@/db/sessions";
import { firstValues, type SearchParams } from "../search-params";
import { store } from "../store";

export const metadata: Metadata = { title: "Why" };

const LATEST_SESSIONS = 10;

export default async function WhyPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const { q: text = "", session: prefix, limit: given } = await firstValues(searchParams);
  // A replay that was opened by the start of its id passes that on.
  const [id, ...others] = prefix ? matchSessions(store(), prefix) : [];
  const session = id !== undefined && others.length === 0 ? loadSummary(store(), id) : undefined;
  if (prefix && !session) notFound();
  const limit = Number(given) || LATEST_SESSIONS;
  const query = parseQuery(text);
  const result = "problem" in query ? undefined : askWhy(store(), query, { session: session?.id, limit });
  const problem = "problem" in query && text.trim() !== "" ? query.problem : undefined;
  const lag =
    result && !session && isIndexBehind(store())
      ? "The newest records are not indexed yet, so they may be missing here."
      : undefined;
  return <WhyScreen key={text} text={text} session={session} limit={limit} result={result} note={problem ?? lag} />;
}
