import type { NextRequest } from "next/server";
import { store } from "@/app/store";

export async function GET(request: NextRequest): Promise<Response> {
  // Next.js loads every route as it starts, and the checks are large.
  const { topFindings } = await import("@/collector/actions/health/top-findings");
  return Response.json(await topFindings(store(), request.nextUrl.searchParams.get("project") ?? undefined));
}
