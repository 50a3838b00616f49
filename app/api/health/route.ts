// Scans read the project's folder, which the app itself may not, so the Health page's requests are answered here.

import { statSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { resolve } from "node:path";
import { text as textOf } from "node:stream/consumers";
import type { FileEdit } from "@/core/analysis/health/edits";
import type { HealthAnswer } from "@/core/analysis/health/requests";
import { digest } from "@/core/util/digest";
import { type JsonObject, object, parseJson, text } from "@/core/util/json";
import { errorMessage } from "@/core/util/text";
import { keepScan, knownProjects } from "@/db/sessions/scans";
import { connect, type Store } from "@/db/store/connection";
import { draftIgnore, draftRepairs, makeEdit } from "@/collector/actions/health/edits";
import { scanProject } from "@/collector/actions/health/scan-project";

let connection: Store | undefined;

function draft(store: Store, folder: string, request: JsonObject): FileEdit[] {
  if (request.action === "scan") return [];
  const finding = scanProject(folder, store).findings.find(({ id }) => id === request.finding);
  if (!finding) throw new Error("That finding is no longer there. Scan again.");
  const reason = text(request.reason)?.trim();
  if (request.action === "ignore" && reason) return [draftIgnore(folder, finding, reason)];
  if (request.action !== "fix") throw new Error("Say why it is ignored.");
  const { edits, refused } = draftRepairs(folder, [finding]);
  if (edits.length === 0) throw new Error(refused[0] ?? "It has no mechanical repair.");
  return edits;
}

function answer(store: Store, request: JsonObject): HealthAnswer {
  const project = knownProjects(store).find((known) => known === request.project);
  if (!project) throw new Error("Reins does not know that project. Run reins gc in it once.");
  if (!statSync(project, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${project} is not on this machine, so its files cannot be checked.`);
  const edits = draft(store, resolve(project), request);
  const drafted = { edits, digest: digest(JSON.stringify(edits)) };
  if (request.action !== "scan" && request.digest === undefined) return drafted;
  if (edits.length > 0 && request.digest !== drafted.digest) throw new Error("The file has changed since the draft.");
  for (const edit of edits) makeEdit(edit);
  keepScan(store, scanProject(resolve(project), store));
  return drafted;
}

export async function answerHealth(home: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = object(parseJson(await textOf(request)));
  let result: HealthAnswer;
  try {
    connection ??= connect(home);
    result = answer(connection, body);
  } catch (error) {
    result = { problem: errorMessage(error) };
  }
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(result));
}
