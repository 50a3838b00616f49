import { store } from "@/app/store";

export async function GET(_request: Request, { params }: { params: Promise<{ session: string }> }): Promise<Response> {
  const { sessionCorrections } = await import("@/db/sessions/health");
  return Response.json(sessionCorrections(store(), (await params).session));
}
