import type { NextRequest } from "next/server";
import { store } from "@/app/store";
import { sessionRevision, sessionUpdate } from "@/db/sessions";

/** Answers null where nothing has changed after revision `since`. */
export async function GET(
  request: NextRequest,
  { params }: { params: Promise<{ session: string }> },
): Promise<Response> {
  const since = Number(request.nextUrl.searchParams.get("since")) || 0;
  const { session } = await params;
  const revision = sessionRevision(store(), session);
  if (revision === undefined) return new Response("No such session", { status: 404 });
  return Response.json((revision > since && sessionUpdate(store(), session, since)) || null);
}
