import type { NextRequest } from "next/server";
import { store } from "@/app/store";
import { deleteSession } from "@/collector/actions/prune/delete-session";
import { errorMessage } from "@/core/util/text";
import { loadSummary, sessionRevision, sessionUpdateJson } from "@/db/sessions";

type Context = { params: Promise<{ session: string }> };

/** Answers null where nothing has changed after revision `since`, and "gone" where the session was deleted since. */
export async function GET(request: NextRequest, { params }: Context): Promise<Response> {
  const since = Number(request.nextUrl.searchParams.get("since")) || 0;
  const { session } = await params;
  const revision = sessionRevision(store(), session);
  if (revision === undefined)
    return since === 0 ? new Response("No such session", { status: 404 }) : Response.json("gone");
  const json = revision > since ? await sessionUpdateJson(store(), session, since) : "null";
  return new Response(json, { headers: { "content-type": "application/json" } });
}

export async function DELETE(_request: Request, { params }: Context): Promise<Response> {
  const { session } = await params;
  // A prune would take the id for the start of another.
  if (!loadSummary(store(), session)) return new Response("No such session", { status: 404 });
  return deleteSession(session).then(
    () => new Response(null, { status: 204 }),
    (error) => new Response(errorMessage(error), { status: 500 }),
  );
}
