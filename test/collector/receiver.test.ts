import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { messageType } from "../../core/protocols/otlp/decode";
import { MAX_BODY_BYTES } from "../../core/protocols/wire/encoding";
import { openStore } from "../../db/store/open";
import { logsExport, requestBody } from "../support/evidence";
import { posixTest, test } from "../support/fixtures";
import { postJson, send } from "../support/http";
import { storedText } from "../support/stored";
import { START } from "../support/transcript";

const JSON_TYPE = { "content-type": "application/json" };
const PROTOBUF = { "content-type": "application/x-protobuf" };
const answered = (id) => [
  2,
  "api_request",
  { request_id: id, query_source: "sdk", input_tokens: 5, output_tokens: 7, duration_ms: 900 },
];
const encoded = (request) => messageType("logs").encode(messageType("logs").fromObject(request)).finish();

test("exports are taken as JSON and protobuf, plain and gzipped, and answered in kind", async ({ sandbox }) => {
  const { otlp, stop } = await sandbox.serve();
  const gzip = { "content-encoding": "gzip" };
  const cases = [
    [JSON_TYPE, JSON.stringify(logsExport([answered("a")])), "{}"],
    [{ ...JSON_TYPE, ...gzip }, gzipSync(JSON.stringify(logsExport([answered("b")]))), "{}"],
    [PROTOBUF, encoded(logsExport([answered("c")])), ""],
    [{ ...PROTOBUF, ...gzip }, gzipSync(encoded(logsExport([answered("d")]))), ""],
  ];
  for (const [headers, body, text] of [...cases, ...cases]) {
    expect(await send(`${otlp}/v1/logs`, { headers, body })).toMatchObject({
      status: 200,
      text,
      headers: { "content-type": headers["content-type"] },
    });
  }
  for (const signal of ["traces", "metrics"]) {
    expect((await postJson(`${otlp}/v1/${signal}`, { unknownField: 1 })).status).toBe(200);
    expect((await send(`${otlp}/v1/${signal}`, { headers: PROTOBUF })).status).toBe(200);
  }
  await stop();
  expect(await sandbox.onlySession()).toMatchObject({
    usage: { input: 20, output: 28 },
    cost: null,
    rounds: ["a", "b", "c", "d"].map((id) => ({ id })),
  });
});

test("bad requests get the status that the protocol names, with a reason", async ({ sandbox }) => {
  const { otlp } = await sandbox.serve();
  const logs = `${otlp}/v1/logs`;
  const broken = await send(logs, { headers: JSON_TYPE, body: "{nope" });
  expect([broken.status, JSON.parse(broken.text)]).toEqual([
    400,
    { code: 3, message: expect.stringContaining("Not an OTLP logs export") },
  ]);
  const binary = await send(logs, { headers: PROTOBUF, body: Buffer.from([10, 200, 1]) });
  expect([binary.status, messageType("Status").decode(binary.bytes).code]).toEqual([400, 3]);
  const bomb = gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1));
  const refused = [
    await send(logs, { headers: { ...JSON_TYPE, "content-encoding": "gzip" }, body: bomb }),
    await send(logs, { headers: { "content-type": "text/plain" }, body: "{}" }),
    await send(logs, { method: "GET" }),
    await postJson(`${otlp}/v2/logs`, {}),
    await postJson(logs, {}, { origin: "http://localhost:3000" }),
    await postJson(`${otlp}/hooks/claude-code`, {}, { origin: "null" }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([413, 415, 405, 404, 403, 403]);
});

test("while the database is locked, an export is told to retry and a hook is answered as ever", async ({ sandbox }) => {
  const { otlp } = await sandbox.serve();
  const { $client: other } = openStore(sandbox.data);
  other.exec("begin immediate");
  expect(await postJson(`${otlp}/v1/logs`, logsExport([answered("a")]))).toMatchObject({
    status: 503,
    headers: { "retry-after": "1" },
  });
  expect(await send(`${otlp}/hooks/claude-code`, { body: "not even JSON" })).toMatchObject({ status: 200, text: "" });
  other.close();
});

posixTest("a body file is read only from a folder that was named", async ({ sandbox }) => {
  const inside = sandbox.write("bodies/a.json", requestBody([{ role: "user", content: "from the named folder" }]));
  const outside = sandbox.write("private.json", requestBody([{ role: "user", content: "from elsewhere" }]));
  const folder = join(sandbox.root, "bodies");
  symlinkSync(outside, join(folder, "link.json"));
  const { otlp, stop } = await sandbox.serve(["--otel-bodies", folder]);
  const paths = [inside, outside, `${folder}/../private.json`, join(folder, "link.json")];
  const pointers = paths.map((body_ref, index) => [
    1.5,
    "api_request_body",
    { body_ref, request_body_id: `b${index}`, query_source: "sdk", "event.sequence": index },
  ]);
  await postJson(`${otlp}/v1/logs`, logsExport([...pointers, answered("req_1")]));
  expect((await stop()).stderr).toContain("--otel-bodies");
  expect((await sandbox.json("context", "req_1")).messages).toEqual([
    { role: "user", content: "from the named folder" },
  ]);
  expect(storedText(sandbox)).not.toContain("from elsewhere");
});

test("a body file is waited for until it is whole, and one that never comes is a gap", async ({ sandbox }) => {
  const body = JSON.stringify(requestBody([{ role: "user", content: "written late" }]));
  const { otlp, stop } = await sandbox.serve(["--no-watch"]);
  const late = sandbox.write("data/otel-bodies/late.json", body.slice(0, 20));
  const pointing = (body_ref, index) => [
    Math.ceil((Date.now() - START) / 1000),
    "api_request_body",
    { body_ref, request_body_id: `b${index}`, query_source: "sdk", "event.sequence": index },
  ];
  const logs = logsExport([...[late, late.replace(/late\.json$/, "never.json")].map(pointing), answered("req_1")]);
  setTimeout(() => sandbox.write("data/otel-bodies/late.json", body), 500);
  await postJson(`${otlp}/v1/logs`, logs);
  await postJson(`${otlp}/v1/logs`, logs);
  await stop();
  expect(storedText(sandbox)).toContain("written late");
  expect((await sandbox.onlySession()).gaps).toMatchObject([
    { cause: "unreadable", certainty: "reported", message: expect.stringContaining("never.json") },
  ]);
});

test("the command hook is silent and succeeds with nobody listening", async ({ sandbox }) => {
  const { hooks } = await sandbox.json("env");
  expect(Object.keys(hooks).filter((event) => /Compact|Worktree/.test(event))).toEqual([]);
  const hook = sandbox.spawn([
    process.execPath,
    join(sandbox.reinsCommand[1], "..", "hook.js"),
    `${sandbox.env.ANTHROPIC_BASE_URL}/hooks/claude-code`,
  ]);
  hook.child.stdin.end("{}");
  expect(await hook.done).toMatchObject({ code: 0, stdout: "", stderr: "" });
});
