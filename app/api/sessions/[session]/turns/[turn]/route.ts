import { notThere } from "@/app/not-there";
import { store } from "@/app/store";
import { loadTurnDetail } from "@/db/queries/round";
import { loadTurn } from "@/db/sessions/turns";

export async function GET(
  request: Request,
  { params }: { params: Promise<{ session: string; turn: string }> },
): Promise<Response> {
  const { session, turn: id } = await params;
  const turn = loadTurn(store(), session, id);
  return turn ? Response.json(loadTurnDetail(store(), turn)) : notThere(request, "No such turn");
}
