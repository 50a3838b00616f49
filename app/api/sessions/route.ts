import type { NextRequest } from "next/server";
import { store } from "@/app/store";
import { SESSIONS_PER_PAGE } from "@/core/session-filter";
import { sessionListing } from "@/db/session-list";
import { looseTraces } from "@/db/traces";

export function GET(request: NextRequest): Response {
  const query = Object.fromEntries(request.nextUrl.searchParams);
  const limit = Number(query.limit);
  return Response.json({
    listing: sessionListing(store(), query, Number.isSafeInteger(limit) ? limit : SESSIONS_PER_PAGE),
    hasTraces: looseTraces(store(), 1).length > 0,
  });
}
