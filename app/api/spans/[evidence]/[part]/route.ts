import { store } from "@/app/store";
import { loadSpan } from "@/db/queries/traces";

export async function GET(
  _request: Request,
  { params }: { params: Promise<{ evidence: string; part: string }> },
): Promise<Response> {
  const { evidence, part } = await params;
  const span = loadSpan(store(), Number(evidence), Number(part));
  return span ? Response.json(span) : new Response("No such span", { status: 404 });
}
