import { readFileSync } from "node:fs";
import { expect, vi } from "vitest";
import { plant, SESSION } from "../masking/plant";
import { tryForm, WAYS } from "../masking/ways";
import { tracingBackend } from "../support/backend";
import { logsExport } from "../support/evidence";
import { test } from "../support/fixtures";
import { postJson } from "../support/http";

const everywhere = (result) => Object.fromEntries(Object.keys(WAYS).map((way) => [way, result]));
const SLOW_MS = 120_000;

test(
  "a secret is masked on every way out, where a harmless word gets out by each",
  async () => {
    const [secret, harmless] = await Promise.all([
      tryForm({ text: "mysql -u root -pgreymouse42 shop", secret: "greymouse42" }),
      tryForm({ text: "make zebrafinch", secret: "zebrafinch" }),
    ]);
    expect([secret, harmless]).toEqual([everywhere("masked"), everywhere("leaked")]);
  },
  SLOW_MS,
);

test(
  "a secret is masked where a text is cut before what gives it away",
  async () => {
    const text = `echo marmaladesky ${"and more ".repeat(18)}| sudo -S true`;
    const ways = ["otlp-content", "mcp", "lessons"];
    const results = await tryForm({ text, secret: "marmaladesky" }, ways);
    expect(results).toEqual({ "otlp-content": "masked", mcp: "masked", lessons: "masked" });
  },
  SLOW_MS,
);

test("a finding and a lesson still lead to their session, and a repair leaves a secret in its file", async ({
  sandbox,
}) => {
  await plant(sandbox, { text: "mysql -u root -pgreymouse42 shop", secret: "greymouse42" });
  const rule = sandbox.write("shop/.claude/rules/a.md", "---\nglobs: src/** # password=bluefalcon77\n---\nBe kind.\n");
  const { stdout } = await sandbox.reins(["gc", "--fix", "--yes"]);
  expect(stdout).not.toContain("bluefalcon77");
  expect(readFileSync(rule, "utf8")).toContain("paths: src/** # password=bluefalcon77");
  const ids = async () => JSON.parse((await sandbox.reins(["gc", "--json"])).stdout).findings.map(({ id }) => id);
  expect(await ids()).toEqual(await ids());
  const [alert] = await sandbox.json("alerts");
  const { trial, symptom } = await sandbox.json("learn", alert.id, "--as", "pitfall");
  expect(trial.hits[0].session).toBe(SESSION);
  expect(symptom).toContain("mysql -u root -p[masked] shop");
});

test("what is forwarded with its content is masked", async ({ sandbox }) => {
  const backend = await tracingBackend();
  const { otlp } = await sandbox.serve(["--forward", backend.url, "--content"]);
  const answer = { request_id: "a", query_source: "sdk", input_tokens: 5, stop_reason: "end_turn" };
  const prompt = "My password is greymouse42";
  await postJson(
    `${otlp}/v1/logs`,
    logsExport([
      [1, "user_prompt", { prompt }],
      [2, "api_request", answer],
    ]),
  );
  await postJson(`${otlp}/hooks/claude-code`, { session_id: "session-a", prompt_id: "p1", hook_event_name: "Stop" });
  await vi.waitFor(() => expect(JSON.stringify(backend.spans)).toContain("My password is [masked]"), 50_000);
  expect(JSON.stringify(backend.spans)).not.toContain("greymouse");
});
