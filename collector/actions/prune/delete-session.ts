// Erasing rewrites the database, so a command of its own does it, and the pages go on being served.

import { execFile } from "node:child_process";
import type { ServerResponse } from "node:http";
import { fileURLToPath } from "node:url";
import { loadSummary } from "../../../db/sessions";
import { connect } from "../../../db/store/connection";

const REINS = fileURLToPath(new URL("reins.js", import.meta.url));

export function deleteSession(home: string, id: string, response: ServerResponse): void {
  const answer = (status: number, text: string): unknown =>
    response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(text);
  const store = connect(home);
  // The command would take the id for the start of another.
  const isKnown = loadSummary(store, id) !== undefined;
  store.$client.close();
  if (!isKnown) answer(404, "No such session");
  else
    execFile(process.execPath, [REINS, "prune", `--session=${id}`, "--yes"], (error, _output, messages) =>
      error ? answer(500, messages.replace(/^reins: /gm, "") || error.message) : answer(204, ""),
    );
}
