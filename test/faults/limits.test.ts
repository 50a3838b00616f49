import { appendFileSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import protobuf from "protobufjs";
import { expect, onTestFinished, vi } from "vitest";
import { DETECTORS } from "../../core/analysis/alerts";
import { MAX_BODY_BYTES } from "../../core/protocols/wire/encoding";
import { MAX_DEPTH, withinDepth } from "../../core/util/json";
import { indexSteps } from "../../db/derive";
import { recentProblems } from "../../db/queries/status";
import { loadSession } from "../../db/sessions";
import { loadContexts } from "../../db/sessions/contexts";
import { exchanged, exported, hooked, logged, logsExport, SESSION, sessionOf, storeOf } from "../support/evidence";
import { ask, connection, forgetfulModel, hook } from "../support/faults";
import { test } from "../support/fixtures";
import { postJson, send } from "../support/http";
import { modelMessage, say, use } from "../support/model";
import { Transcript } from "../support/transcript";

const nested = (depth, core = "") => "[".repeat(depth) + core + "]".repeat(depth);

test("traffic that is too large passes or is refused, and leaves a gap in its session", async ({ sandbox }) => {
  const store = connection(sandbox);
  const { proxy, otlp, stop } = await sandbox.serve(["--upstream", (await forgetfulModel()).url]);
  const body = Buffer.alloc(MAX_BODY_BYTES + 1, "x");
  await ask(proxy, 1, { session: "bystander" });
  await ask(proxy, 2, { body });
  await ask(proxy, 3, { body: gzipSync(body, { level: 1 }), headers: { "content-encoding": "gzip" } });
  await hook(otlp, "PostToolUse", { tool_response: String(body) });
  await postJson(`${otlp}/v1/logs`, logsExport([[1, "user_prompt", { prompt: "Hi" }]]));
  const refusal = await send(`${otlp}/v1/logs`, { headers: { "content-type": "application/json" }, body });
  expect([refusal.status, JSON.parse(refusal.text).message]).toEqual([413, "the body is larger than 64 MiB"]);
  await stop();
  expect((await sandbox.json("show", SESSION)).gaps).toMatchObject([
    { channel: "wire", cause: "too_large", certainty: "reported" },
    { channel: "wire", cause: "unreadable", message: expect.stringContaining("larger than 64 MiB") },
    { channel: "hooks", cause: "too_large", certainty: "reported" },
    { channel: "otel", cause: "too_large", certainty: "inferred" },
  ]);
  expect(loadSession(store, "bystander").gaps).toBeUndefined();
});

test("a line of 500 MB is passed over as a gap, and the rest of its transcript is read", async ({ sandbox }) => {
  const log = new Transcript().prompt("Hi").response(1, [say("one")]);
  const start = String(log);
  const path = sandbox.write("session-a.jsonl", start);
  // The file is sparse, and so takes no disk.
  truncateSync(path, 500_000_000);
  appendFileSync(path, `\n${String(log.prompt("More").response(2, [say("two")])).slice(start.length)}`);
  const { stderr } = await sandbox.reins(["import", path], { env: { NODE_OPTIONS: "--max-old-space-size=150" } });
  expect(stderr).toContain("session-a.jsonl:3: longer than 64 MiB");
  expect(await sandbox.onlySession()).toMatchObject({
    rounds: [{ text: "one" }, { text: "two" }],
    gaps: [{ message: "1 transcript line not recorded (session-a.jsonl:3): over the size limit." }],
  });
});

test("only values beyond the depth limit are replaced, whatever the strings hold", () => {
  const strings = JSON.stringify(["[".repeat(999), '\\"[', "\\", "]".repeat(999)]);
  expect(withinDepth(nested(MAX_DEPTH - 1, strings))).toBe(nested(MAX_DEPTH - 1, strings));
  const cut = JSON.parse(withinDepth(`[1,${nested(MAX_DEPTH, strings)},${nested(9999)},2]`));
  const standIn = "[not shown: nested more than 256 levels deep]";
  expect(cut.flat(Infinity)).toEqual([1, standIn, standIn, 2]);
  expect(withinDepth("[".repeat(9999)).length).toBeLessThan(999);
});

const CALL = use("Bash", { command: "ls", extra: "DEEP" }, "t1");
const ASKED = [{ role: "user", content: "List" }];
const deepened = (item) => {
  const deepen = (bytes) => Buffer.from(String(bytes).replace(/\\?"DEEP\\?"/g, nested(100_000)));
  return { ...item, body: deepen(item.body), reply: item.reply && deepen(item.reply) };
};

test.for(
  Object.entries({
    wire: [
      exchanged(1, "req_1", ASKED, modelMessage(1, [CALL])),
      exchanged(2, "req_2", [...ASKED, { role: "assistant", content: [CALL] }], modelMessage(2, [say("Done")])),
    ],
    hooks: [hooked(1, "PreToolUse", { tool_name: "Bash", tool_input: CALL.input, tool_use_id: "t1" })],
    transcript: [logged(new Transcript().prompt("List").response(1, [CALL]))],
    otel: [
      exported([1, "tool_result", { tool_name: "Bash", tool_input: JSON.stringify(CALL.input), tool_use_id: "t1" }]),
    ],
  }),
)("a value nested 100,000 deep in %s costs nothing but itself", ([, evidence]) => {
  const store = storeOf(evidence.map(deepened));
  Array.from(indexSteps(store));
  const { rounds } = loadSession(store, SESSION);
  expect(rounds[0].toolCalls).toMatchObject([{ id: "t1", target: "ls" }]);
  expect(() => JSON.stringify(loadContexts(store, SESSION).of(rounds.at(-1)))).not.toThrow();
  expect(recentProblems(store, 5)).toEqual([]);
});

test("an export that is nested too deeply is refused with the reason, and the next is taken", async ({ sandbox }) => {
  const logs = `${(await sandbox.serve()).otlp}/v1/logs`;
  // Until the worker has started, an export may be told to try again.
  await expect.poll(async () => (await postJson(logs, { resourceLogs: [] })).status).toBe(200);
  const json = `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":${'{"arrayValue":{"values":['.repeat(50_000)}${"]}}".repeat(50_000)}}]}]}]}`;
  const writer = protobuf.Writer.create();
  const fields = [1, 2, 2, 5, ...Array(20_000).fill([5, 1]).flat()];
  for (const field of fields) writer.uint32((field << 3) | 2).fork();
  for (const _field of fields) writer.ldelim();
  // Field 99 is unknown, and opens a group in a group, 50,000 times.
  const groups = Buffer.alloc(100_000, Buffer.from([0x9b, 0x06]));
  for (const [type, body] of [
    ["json", json],
    ["x-protobuf", writer.finish()],
    ["x-protobuf", groups],
  ]) {
    const answer = await send(logs, { headers: { "content-type": `application/${type}` }, body });
    expect([answer.status, answer.text]).toEqual([400, expect.stringMatching(/nested more than 256|depth/)]);
  }
  expect((await postJson(logs, logsExport([[1, "user_prompt", { prompt: "Hi" }]]))).status).toBe(200);
});

test("a detector that throws costs only its own alerts, and is reported", () => {
  const log = new Transcript().prompt("Test it");
  for (let round = 1; round <= 8; round++)
    log
      .response(round, [use("Bash", { command: "npm test" }, `t${round}`)])
      .result(`t${round}`, "1 failed", { isError: true });
  const whole = sessionOf(logged(log));
  expect(whole.alerts).not.toEqual([]);
  const broken = DETECTORS.find(({ family }) => family === "pitfall");
  const spy = vi.spyOn(broken, "detect").mockImplementation(() => JSON.parse("{").nothing);
  onTestFinished(() => spy.mockRestore());
  const { gaps, ...rest } = sessionOf(logged(log));
  expect(rest).toEqual(whole);
  expect(gaps).toMatchObject([{ cause: "detector_failed", message: expect.stringContaining(broken.kind) }]);
});
