import { store } from "@/app/store";

export async function GET(_request: Request, { params }: { params: Promise<{ session: string }> }): Promise<Response> {
  const { sessionBreaches } = await import("@/collector/actions/rules/breaches");
  return Response.json(sessionBreaches(store(), (await params).session) ?? []);
}
