import type { NextRequest } from "next/server";
import { store } from "@/app/store";
import { sessionRevision, sessionUpdateJson } from "@/db/sessions";

/** Answers null where nothing has changed after revision `since`. */
export async function GET(
  request: NextRequest,
  { params }: { params: Promise<{ session: string }> },
): Promise<Response> {
  const since = Number(request.nextUrl.searchParams.get("since")) || 0;
  const { session } = await params;
  const revision = sessionRevision(store(), session);
  // A page that deletes its session still follows it for a moment, which is no error.
  if (revision === undefined && since === 0) return new Response("No such session", { status: 404 });
  const json = (revision ?? 0) > since ? await sessionUpdateJson(store(), session, since) : "null";
  return new Response(json, { headers: { "content-type": "application/json" } });
}
