// The real Strands SDK and the real LangGraph, each through `reins run`.

import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { say, use } from "../support/model";
import { anyProtocolModel } from "../support/openai";
import { DUMMY_KEY, Sandbox } from "../support/sandbox";
import { CLIENTS } from "../support/shop";

/** Both need Node 22. It is named by its path, and is on no PATH. */
const NEWER_NODE = join(CLIENTS, "node_modules", "node", "bin", "node");
const shell = (command) => use("shell", { command });

async function record(program, script) {
  const [sandbox, model] = [new Sandbox(), await anyProtocolModel(script)];
  onTestFinished(async () => {
    model.close();
    await sandbox.dispose();
  });
  const { code, stderr } = await sandbox.reins(
    ["run", "--", NEWER_NODE, join(CLIENTS, program), "Check the cart.", "Anything else?"],
    { env: { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: DUMMY_KEY } },
  );
  expect(code, stderr).toBe(0);
  const session = await sandbox.onlySession();
  expect(session.turns.map(({ prompt }) => prompt)).toEqual(["Check the cart.", "Anything else?"]);
  expect(session.rounds.map(({ id, channels }) => [id, channels])).toEqual(
    script.map((_step, index) => [`req_${index + 1}`, ["wire", "otel"]]),
  );
  expect(session.usage).toMatchObject({ input: 10 * script.length, output: 20 * script.length });
  const calls = session.rounds.flatMap(({ toolCalls }) => toolCalls);
  return { sandbox, session, calls: calls.map(({ outcome, decision }) => `${outcome} ${decision.mechanism}`) };
}

test("Strands: one session with its subagent, its interventions and its short-lived reminder", async () => {
  const { sandbox, session, calls } = await record("strands-agent.mjs", [
    [shell("cat cart.js"), shell("cat secrets.txt"), shell("git push"), use("grep", {})],
    [use("reviewer", { input: "Review the cart." })],
    [say("It is sound.")],
    [say("The cart is fine.")],
    [say("No.")],
  ]);
  expect(session).toMatchObject({ harness: "strands", project: sandbox.project });
  expect(calls).toEqual([
    "ran unknown",
    "denied intervention",
    "denied intervention",
    "invalid input_validation",
    "ran unknown",
  ]);
  expect(session.rounds.map(({ kind }) => kind)).toEqual(["main", "main", "subagent", "main", "main"]);
  expect(session.threads).toMatchObject([{ agent: "reviewer", parentCall: "toolu_2_0" }]);

  const { hits, answer } = await sandbox.json("why", "Count in whole cents");
  expect(hits).toMatchObject([
    { source: { kind: "instructions", path: join(sandbox.project, "AGENTS.md"), line: 2 }, lasted: false },
  ]);
  expect(answer).toContain("only in rounds 1 and 4");
});

test("LangGraph: its thread is the session, and what code decided is a step", async () => {
  const { session, calls } = await record("langgraph-agent.mjs", [
    [shell("cat cart.js"), use("shell", { path: 3 })],
    [shell("cat secrets.txt")],
    [say("The cart is fine.")],
    [say("No.")],
  ]);
  expect(session).toMatchObject({ id: "order-7", harness: "langgraph" });
  expect(calls).toEqual(["ran unknown", "invalid input_validation", "denied graph_node"]);
  expect(session.rounds.map(({ marks }) => marks.map(({ text, start }) => `${start.by}: ${text}`))).toEqual([
    ["rule: think → guard", "rule: guard ran as code", "rule: guard → tools"],
    ["rule: think → guard", "rule: guard ran as code", "rule: guard → think"],
    ["rule: think → end"],
    ["rule: think → end"],
  ]);
});
