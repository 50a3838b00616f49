import { resolve } from "node:path";
import { store } from "@/app/store";
import type { RuleAnswer } from "@/core/analysis/rules/requests";
import { digest } from "@/core/util/digest";
import { type JsonObject, object, parseJson, text } from "@/core/util/json";
import { maskFile } from "@/core/util/secrets/files";
import { errorMessage } from "@/core/util/text";
import { isProjectWaiting, TOO_EARLY_TO_TRY } from "@/db/queries/readiness";
import { knownProjects } from "@/db/sessions/scans";

async function changeMechanism(project: string, rule: string, request: JsonObject): Promise<RuleAnswer> {
  const { shownDraft, writeConfirmed } = await import("@/collector/actions/rules/changes");
  const drafting =
    request.action === "enforce"
      ? (await import("@/collector/actions/rules/enforce")).draftEnforcement
      : (await import("@/collector/actions/rules/unenforce")).draftUndo;
  const [draft, confirmed] = [drafting(project, store(), rule), text(request.digest)];
  return shownDraft(confirmed === undefined ? draft : writeConfirmed(draft, confirmed));
}

async function changeCheck(project: string, rule: string, request: JsonObject): Promise<RuleAnswer> {
  const { draftCheck, draftRemoval } = await import("@/collector/actions/rules/drafts");
  const { check, old, digest: confirmed } = request;
  const { trial, edit } =
    old && !check ? draftRemoval(project, store(), rule, old) : draftCheck(project, store(), check, rule, old);
  const own = digest(JSON.stringify(edit));
  if (confirmed !== undefined && confirmed !== own) throw new Error("The file has changed since the draft.");
  if (confirmed !== undefined) (await import("@/collector/actions/health/edits")).makeEdit(edit);
  return { trial, edit: { ...edit, before: maskFile(edit.before), after: maskFile(edit.after) }, digest: own };
}

async function answer(request: JsonObject): Promise<RuleAnswer> {
  const project = knownProjects(store()).find((known) => known === request.project);
  if (!project) throw new Error("Reins does not know that project. Run reins gc in it once.");
  if (request.action !== "unenforce" && isProjectWaiting(store(), project)) throw new Error(TOO_EARLY_TO_TRY);
  const change = request.action === "enforce" || request.action === "unenforce" ? changeMechanism : changeCheck;
  return change(resolve(project), text(request.rule) ?? "", request);
}

export async function POST(request: Request): Promise<Response> {
  const body = object(parseJson(await request.text()));
  return Response.json(await answer(body).catch((error) => ({ problem: errorMessage(error) })));
}
