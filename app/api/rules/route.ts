import { resolve } from "node:path";
import { store } from "@/app/store";
import type { CheckAnswer } from "@/core/analysis/rules/requests";
import { digest } from "@/core/util/digest";
import { type JsonObject, object, parseJson, text } from "@/core/util/json";
import { errorMessage } from "@/core/util/text";
import { knownProjects } from "@/db/sessions/scans";

async function answer(request: JsonObject): Promise<CheckAnswer> {
  const project = knownProjects(store()).find((known) => known === request.project);
  if (!project) throw new Error("Reins does not know that project. Run reins gc in it once.");
  const { draftCheck } = await import("@/collector/actions/rules/drafts");
  const draft = draftCheck(resolve(project), store(), request.check, text(request.rule) ?? "");
  const drafted = { ...draft, digest: digest(JSON.stringify(draft.edit)) };
  if (request.digest === undefined) return drafted;
  if (request.digest !== drafted.digest) throw new Error("The file has changed since the draft.");
  (await import("@/collector/actions/health/edits")).makeEdit(draft.edit);
  return drafted;
}

export async function POST(request: Request): Promise<Response> {
  const body = object(parseJson(await request.text()));
  return Response.json(await answer(body).catch((error) => ({ problem: errorMessage(error) })));
}
