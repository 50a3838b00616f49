import type { NextRequest } from "next/server";
import { store } from "@/app/store";
import { sessionUpdate } from "@/db/sessions";

/** Answers null where nothing has changed after revision `since`. */
export async function GET(
  request: NextRequest,
  { params }: { params: Promise<{ session: string }> },
): Promise<Response> {
  const since = Number(request.nextUrl.searchParams.get("since")) || 0;
  const update = sessionUpdate(store(), (await params).session, since);
  if (!update) return new Response("No such session", { status: 404 });
  return Response.json(update.revision > since ? update : null);
}
