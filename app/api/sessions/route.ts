import type { NextRequest } from "next/server";
import { store } from "@/app/store";
import { SESSIONS_PER_PAGE } from "@/core/views/session-filter";
import { loadStartPage } from "@/db/queries/start-page";

export function GET(request: NextRequest): Response {
  const query = Object.fromEntries(request.nextUrl.searchParams);
  const limit = Number(query.limit);
  return Response.json(loadStartPage(store(), query, Number.isSafeInteger(limit) ? limit : SESSIONS_PER_PAGE));
}
