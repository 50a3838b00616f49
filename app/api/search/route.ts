import type { NextRequest } from "next/server";
import { parseQuery } from "@/core/analysis/why/query";
import { SEARCH_PAGE } from "@/core/analysis/why/search";
import { hasBacklog } from "@/db/evidence/waiting";
import { searchEverything } from "@/db/queries/search-everything";
import { store } from "../../store";

export function GET({ nextUrl: { searchParams } }: NextRequest): Response {
  const query = parseQuery(searchParams.get("q") ?? "");
  if ("problem" in query) return new Response(query.problem, { status: 400 });
  const limit = Math.max(Number(searchParams.get("limit")) || 0, SEARCH_PAGE);
  const isPartial = hasBacklog(store());
  return Response.json({
    ...searchEverything(store(), query, { limit, unfolded: searchParams.getAll("unfolded") }),
    isPartial,
  });
}
