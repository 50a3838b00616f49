import type { NextRequest } from "next/server";
import { parseQuery } from "@/core/analysis/why/query";
import { searchEverything } from "@/db/queries/search";
import { store } from "../../store";

export function GET(request: NextRequest): Response {
  const query = parseQuery(request.nextUrl.searchParams.get("q") ?? "");
  return Response.json("problem" in query ? [] : searchEverything(store(), query));
}
