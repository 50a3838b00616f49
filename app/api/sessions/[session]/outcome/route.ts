import { notThere } from "@/app/not-there";
import { store } from "@/app/store";
import { loadContexts } from "@/db/sessions/contexts";

export async function GET(request: Request, { params }: { params: Promise<{ session: string }> }): Promise<Response> {
  const [{ session }, { outcomeOf }, { sessionBreaches }] = await Promise.all([
    params,
    import("@/core/views/outcome"),
    import("@/collector/actions/rules/breaches"),
  ]);
  const contexts = loadContexts(store(), session);
  if (!contexts) return notThere(request, "No such session");
  return Response.json(outcomeOf(contexts, sessionBreaches(store(), session)));
}
