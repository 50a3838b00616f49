import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { store } from "@/app/store";
import type { FileEdit } from "@/core/analysis/health/edits";
import type { HealthAnswer } from "@/core/analysis/health/requests";
import { digest } from "@/core/util/digest";
import { type JsonObject, object, parseJson, text } from "@/core/util/json";
import { errorMessage } from "@/core/util/text";
import { knownProjects } from "@/db/sessions/scans";

/** Next.js loads every route as it starts, and the checks are large. */
const actions = (): Promise<typeof import("@/collector/actions/health")> => import("@/collector/actions/health");

async function draft(project: string, request: JsonObject): Promise<FileEdit[]> {
  if (request.action === "scan") return [];
  const { draftChange, scanProject } = await actions();
  const finding = scanProject(project, store()).findings.find(({ id }) => id === request.finding);
  if (!finding) throw new Error("That finding is no longer there. Scan again.");
  const reason = request.action === "ignore" ? text(request.reason)?.trim() : undefined;
  if (request.action !== "fix" && !reason) throw new Error("Say why it is ignored.");
  const { edits, refused } = draftChange(project, [finding], reason);
  if (edits.length === 0) throw new Error(refused[0] ?? "It has no mechanical repair.");
  return edits;
}

async function answer(request: JsonObject): Promise<HealthAnswer> {
  const project = knownProjects(store()).find((known) => known === request.project);
  if (!project) throw new Error("Reins does not know that project. Run reins gc in it once.");
  // A path from another system is kept as it is.
  const folder = existsSync(project) ? resolve(project) : project;
  const edits = await draft(folder, request);
  const drafted = { edits, digest: digest(JSON.stringify(edits)) };
  if (request.action !== "scan" && request.digest === undefined) return drafted;
  if (edits.length > 0 && request.digest !== drafted.digest) throw new Error("The file has changed since the draft.");
  const { makeEdit, scanAndKeep } = await actions();
  for (const edit of edits) makeEdit(edit);
  const { unkept } = scanAndKeep(folder, store());
  return unkept === undefined ? drafted : { problem: unkept };
}

export async function POST(request: Request): Promise<Response> {
  const body = object(parseJson(await request.text()));
  return Response.json(await answer(body).catch((error) => ({ problem: errorMessage(error) })));
}
