import { store } from "@/app/store";
import { loadContext, loadDetail, loadRawRecords } from "@/db/inspect";
import { loadRound } from "@/db/sessions";

type Params = Promise<{ session: string; round: string; view: string }>;

export async function GET(_request: Request, { params }: { params: Params }): Promise<Response> {
  const { session, round: id, view } = await params;
  const round = loadRound(store(), session, id);
  if (!round) return new Response("No such round", { status: 404 });
  switch (view) {
    case "detail":
      return Response.json(loadDetail(store(), round));
    case "context": {
      const { fidelity, missing, pieces } = loadContext(store(), session, round);
      return Response.json({ fidelity, missing, pieces });
    }
    case "raw":
      return Response.json(loadRawRecords(store(), round.refs.evidence));
    default:
      return new Response("No such view", { status: 404 });
  }
}
