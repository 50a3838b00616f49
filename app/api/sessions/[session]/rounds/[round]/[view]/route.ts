import type { NextRequest } from "next/server";
import { notThere } from "@/app/not-there";
import { store } from "@/app/store";
import type { Round } from "@/core/model/rounds";
import { compareRounds } from "@/core/session/context/changes";
import { sawView, tokenScale } from "@/core/views/round/saw";
import { candidatesView, hooksView } from "@/core/views/round/views";
import { loadDetail, loadRawRecords, loadWays } from "@/db/queries/round";
import { loadRound } from "@/db/sessions";
import { loadContexts } from "@/db/sessions/contexts";

type Params = Promise<{ session: string; round: string; view: string }>;

/** `about` is the round to compare with, or the call to explain. */
function viewOf(view: string, session: string, round: Round, about: string | null): unknown {
  if (view === "detail") return loadDetail(store(), round);
  if (view === "ways") return loadWays(store(), round);
  if (view === "raw") return loadRawRecords(store(), round.refs.evidence);
  const contexts = loadContexts(store(), session);
  if (!contexts) return undefined;
  switch (view) {
    case "context":
      return sawView(contexts, round);
    case "hooks":
      return hooksView(contexts, round);
    case "candidates":
      return candidatesView(contexts, round, about);
    case "changes":
      return {
        ...compareRounds(contexts, round, loadRound(store(), session, about ?? "")),
        ...tokenScale(contexts, round),
      };
    default:
      return undefined;
  }
}

export async function GET(request: NextRequest, { params }: { params: Params }): Promise<Response> {
  const { session, round: id, view } = await params;
  const round = loadRound(store(), session, id);
  const found = round && viewOf(view, session, round, request.nextUrl.searchParams.get("about"));
  return found ? Response.json(found) : notThere(request, "No such round or view");
}
