import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CopilotLog } from "../../support/copilot";
import { test } from "../../support/fixtures";

const texts = async (sandbox) => (await sandbox.onlySession()).rounds.map((round) => round.text);

test.for(["session-a/events.jsonl", "session-a.jsonl"])(
  "%s is followed as it grows, though its folder is made after the start",
  async (name, { sandbox }) => {
    await sandbox.serve([], { COPILOT_HOME: join(sandbox.root, "elsewhere") });
    const whole = String(new CopilotLog().prompt("Hi").response("one").prompt("More").response("two"));
    const cut = whole.indexOf("two");
    const path = sandbox.write(`elsewhere/session-state/${name}`, whole.slice(0, cut));
    await expect.poll(() => texts(sandbox)).toEqual(["one"]);
    appendFileSync(path, whole.slice(cut));
    await expect.poll(() => texts(sandbox)).toEqual(["one", "two"]);
  },
);

test("the agent's own files in a session's folder are not taken for logs", async ({ sandbox }) => {
  const folder = "home/.copilot/session-state/session-a";
  sandbox.write(`${folder}/workspace.yaml`, "id: session-a\n");
  sandbox.write(`${folder}/files/data.jsonl`, '{"price":3}\n');
  sandbox.write(`${folder}/events.jsonl`, String(new CopilotLog().prompt("Hi").response("one")));
  await sandbox.serve();
  await expect.poll(() => texts(sandbox)).toEqual(["one"]);
  expect((await sandbox.json("doctor")).problems).toEqual([]);
});
