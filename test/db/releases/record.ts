// Has a release fill every kept table, and keeps what it wrote and read. The argument is its dist/reins.js.

import assert from "node:assert";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { brotliCompressSync } from "node:zlib";
import Database from "better-sqlite3";
import { getTableName } from "drizzle-orm";
import * as kept from "../../../db/schema/kept";
import { hooked, logsExport, requestBody, SESSION } from "../../support/evidence";
import { postJson, recordingServer, send } from "../../support/http";
import { say, scriptedModel, use } from "../../support/model";
import { Sandbox } from "../../support/sandbox";
import { Transcript } from "../../support/transcript";
import { aside, EXCLUDED, LOOP, writeHarness } from "./story";

const sandbox = new Sandbox([process.execPath, resolve(process.argv[2])]);
const config = sandbox.write("data/config.json", { alerts: { "same-call": { times: 4 } }, exclude: [EXCLUDED] });
const ignore = [{ check: "dead-reference", path: ".claude/rules/**", reason: "Kept as a record" }];
const projectConfig = sandbox.write("shop/reins.json", { gc: { ignore } });
writeHarness(sandbox);

// It runs the tests only while it has its system prompt, which gives the experiment a cause to find.
const obey = () => [
  model.requests.at(-1).body.includes("Be useful.") ? use("Bash", { command: "npm test" }) : say("No."),
];
const model = await scriptedModel(Array(20).fill(obey));
sandbox.env.ANTHROPIC_BASE_URL = model.url;
const backend = await recordingServer((_request, response) => response.end());
const rawBody = sandbox.write("bodies/b.request.json", requestBody([{ role: "user", content: "Count the files" }]));
const { dashboard, proxy, otlp, stop } = await sandbox.serve([
  "--no-watch",
  ...["--otel-bodies", join(sandbox.root, "bodies")],
  ...["--forward", backend.url],
]);

// One session on every channel, with a snapshot and a gap.
const hook = (name, fields) => postJson(`${otlp}/hooks/claude-code`, JSON.parse(hooked(0, name, fields).body));
await hook("SessionStart", { cwd: sandbox.project });
await hook("PostToolUse", { cwd: sandbox.project, tool_response: "x".repeat(65 * 2 ** 20) });
await send(`${proxy}/v1/messages`, {
  headers: { "content-type": "application/json", "x-claude-code-session-id": SESSION },
  body: requestBody([{ role: "user", content: "Fix the tests" }]),
});
await postJson(`${otlp}/v1/logs`, logsExport([[2, "api_request", { request_id: "req_1", output_tokens: 20 }]]));
sandbox.write(`logs/${SESSION}.jsonl`, String(LOOP).replaceAll("/work/shop", sandbox.project));

// A second, whose request and result are in files of their own. Its turn ends, so it is forwarded.
const second = { "session.id": "session-b", query_source: "sdk" };
await postJson(
  `${otlp}/v1/logs`,
  logsExport([
    [1.5, "api_request_body", { ...second, body_ref: rawBody, request_body_id: "b1" }],
    [2, "api_request", { ...second, request_id: "req_11", output_tokens: 20, duration_ms: 500 }],
  ]),
);
const result = sandbox.write("logs/session-b/tool-results/b1.txt", "The whole listing");
const counting = new Transcript("session-b")
  .prompt("Count the files")
  .response(11, [use("Bash", { command: "ls" })])
  .result("toolu_11_0", `<persisted-output>\nFull output saved to: ${result}\n`);
for (const round of [12, 13, 14, 15])
  counting.response(round, [use("Bash", { command: "ls src" })]).result(`toolu_${round}_0`, "a.ts");
sandbox.write("logs/session-b.jsonl", String(counting.response(16, [say("There is one.")])));

sandbox.write("logs/pruned.jsonl", aside("pruned"));
await sandbox.json("import", join(sandbox.root, "logs"));
await hook("SessionStart", { session_id: "excluded", cwd: EXCLUDED });

const alerts = await sandbox.json("alerts");
const silence = (name) =>
  postJson(Object.assign(new URL(dashboard), { pathname: "/api/alerts" }).href, { name, isSilenced: true });
await silence(alerts.find(({ session }) => session.id === SESSION).id);
await silence("output-truncated");
await stop();

await sandbox.json("prove", "req_1", "--expect", "npm test", "--without", "Be useful.", "--samples", "5", "--yes");
await sandbox.reins(["gc"]);
sandbox.write("shop/evals/cases/greet.json", {
  task: "Say hello",
  deterministic_checks: [{ type: "present", pattern: "hello" }],
});
await sandbox.reins(["eval", "--", "node", "-e", 'fs.writeFileSync("out.txt", fs.readFileSync(0))']);
const bundle = join(sandbox.root, "session.reins");
await sandbox.json("export", SESSION, "--out", bundle);
// The last command to close the database folds the log into it.
await sandbox.json("prune", "--session", "pruned", "--yes");

const database = readFileSync(join(sandbox.data, "reins.db"));
const written = new Database(join(sandbox.data, "reins.db"));
for (const table of Object.values(kept).map(getTableName))
  assert(written.prepare(`select 1 from ${table}`).get(), `Nothing here fills the kept table ${table}.`);
written.close();
const folder = `test/db/releases/schema-${database.readUInt32BE(60)}`;
mkdirSync(folder, { recursive: true });
writeFileSync(`${folder}/reins.db.br`, brotliCompressSync(database));
for (const file of [bundle, config, projectConfig]) cpSync(file, join(folder, basename(file)));
console.log(folder);
model.close();
backend.close();
await sandbox.dispose();
