// Has a release record one small session on every channel, and keeps its database. The argument is its dist/reins.js.

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { hooked, logsExport, requestBody, SESSION } from "../../support/evidence";
import { postJson, send } from "../../support/http";
import { say, scriptedModel, use } from "../../support/model";
import { Sandbox } from "../../support/sandbox";
import { repeat } from "../../support/work";

const sandbox = new Sandbox([process.execPath, resolve(process.argv[2])]);
const model = await scriptedModel([[use("Bash", { command: "npm test" })], [say("Unused.")]]);
const { dashboard, proxy, otlp, stop } = await sandbox.serve(["--no-watch", "--upstream", model.url]);
await postJson(`${otlp}/hooks/claude-code`, JSON.parse(hooked(0, "SessionStart").body));
await send(`${proxy}/v1/messages`, {
  headers: { "content-type": "application/json", "x-claude-code-session-id": SESSION },
  body: requestBody([{ role: "user", content: "Fix the tests" }]),
});
await postJson(`${otlp}/v1/logs`, logsExport([[2, "api_request", { request_id: "req_1", output_tokens: 20 }]]));
await sandbox.json("import", sandbox.write(`logs/${SESSION}.jsonl`, String(repeat(5, (work) => work.fail()))));
const [{ id }] = await sandbox.json("alerts");
const link = new URL(dashboard);
link.pathname = "/api/alerts";
await postJson(link.href, { name: id, isSilenced: true });
await stop();

// The last command to close the database folds the log into it.
await sandbox.json("sessions");
const database = readFileSync(join(sandbox.data, "reins.db"));
const path = `test/db/releases/schema-${database.readUInt32BE(60)}.db.br`;
writeFileSync(path, brotliCompressSync(database));
console.log(path);
await model.close();
await sandbox.dispose();
