import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { WhyScreen } from "@/components/why/why-screen";
import { parseQuery } from "@/core/analysis/why/query";
import { hasBacklog } from "@/db/derive/backlog";
import { askWhy } from "@/db/queries/search";
import { isIndexBehind } from "@/db/search";
import { loadSummary, matchSessions } from "@/db/sessions";
import { whileBeingRead } from "../being-read";
import { firstValues, type SearchParams } from "../search-params";
import { store } from "../store";

export const metadata: Metadata = { title: "Why" };

const LATEST_SESSIONS = 10;

function lagNote(): string | undefined {
  if (hasBacklog(store())) return "Not all sessions have been read yet, so some may be missing here.";
  return isIndexBehind(store()) ? "The newest records are not indexed yet, so they may be missing here." : undefined;
}

export default async function WhyPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const { q: text = "", session: prefix, limit: given } = await firstValues(searchParams);
  const waiting = whileBeingRead(prefix);
  if (waiting) return waiting;
  // A replay that was opened by the start of its id passes that on.
  const [id, ...others] = prefix ? matchSessions(store(), prefix) : [];
  const session = id !== undefined && others.length === 0 ? loadSummary(store(), id) : undefined;
  if (prefix && !session) notFound();
  const limit = Number(given) || LATEST_SESSIONS;
  const query = parseQuery(text);
  const result = "problem" in query ? undefined : askWhy(store(), query, { session: session?.id, limit });
  const problem = "problem" in query && text.trim() !== "" ? query.problem : undefined;
  const lag = result && !session ? lagNote() : undefined;
  return <WhyScreen key={text} text={text} session={session} limit={limit} result={result} note={problem ?? lag} />;
}
