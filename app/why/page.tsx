import type { Metadata } from "next";
import type { ReactNode } from "react";
import { WhyScreen } from "@/components/why/why-screen";
import { parseQuery } from "@/core/why/query";
import { askWhy } from "@/db/search";
import { isIndexBehind } from "@/db/search-index";
import { loadSummary } from "@/db/sessions";
import { store } from "../store";

export const metadata: Metadata = { title: "Why" };

const LATEST_SESSIONS = 10;

export default async function WhyPage({
  searchParams,
}: {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}): Promise<ReactNode> {
  const params = await searchParams;
  const [text = ""] = [params.q ?? []].flat();
  const session = loadSummary(store(), String(params.session));
  const limit = Number(params.limit) || LATEST_SESSIONS;
  const query = parseQuery(text);
  const result = "problem" in query ? undefined : askWhy(store(), query, { session: session?.id, limit });
  const problem = "problem" in query && text.trim() !== "" ? query.problem : undefined;
  const lag =
    result && !session && isIndexBehind(store())
      ? "The newest records are not indexed yet, so they may be missing here."
      : undefined;
  return <WhyScreen key={text} text={text} session={session} limit={limit} result={result} note={problem ?? lag} />;
}
