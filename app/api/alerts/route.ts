import { store } from "@/app/store";
import { isOpen } from "@/core/model/alerts";
import { object, parseJson, text } from "@/core/util/json";
import { listAlerts, setSilenced } from "@/db/sessions/alerts";

export const dynamic = "force-dynamic";

const RECENT_MS = 3_600_000;

/** The open alerts of the sessions that were active of late. */
export function GET(): Response {
  return Response.json(listAlerts(store(), Date.now() - RECENT_MS).filter(isOpen));
}

export async function POST(request: Request): Promise<Response> {
  const body = object(parseJson(await request.text()));
  const name = text(body.name);
  if (!name || typeof body.isSilenced !== "boolean") return new Response("Give name and isSilenced.", { status: 400 });
  setSilenced(store(), name, body.isSilenced);
  return Response.json(null);
}
