import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { closedAfter, test } from "../support/fixtures";
import { say, scriptedModel } from "../support/model";
import { SECRET, watchFor } from "../support/remains";
import { CLAUDE, makeShop } from "../support/shop";
import { storedEvidence } from "../support/stored";

test.for(["pruned", "excluded"])("a server holds nothing of a real session that is %s", async (how, { sandbox }) => {
  makeShop(sandbox);
  if (how === "excluded") sandbox.write("data/config.json", { exclude: [sandbox.project] });
  const model = await closedAfter(scriptedModel([[say(`Noted: ${SECRET}`)]]));
  sandbox.env.ANTHROPIC_BASE_URL = model.url;
  const server = await sandbox.serve();
  const settings = sandbox.write("settings.json", await sandbox.json("env", "--proxy"));
  const id = "0b9f6c1e-7a52-4c3d-9e18-5d2a4f6b8c70";
  const client = sandbox.spawn([CLAUDE, "-p", SECRET, "--settings", settings, "--session-id", id]);
  client.child.stdin.end();
  expect((await client.done).stdout).toContain("Noted");
  const remains = watchFor(sandbox.data, id, sandbox.project);
  if (how === "pruned") {
    await expect.poll(async () => (await sandbox.json("sessions"))[0]?.channels).toHaveLength(4);
    await sandbox.json("prune", "--project", ".", "--yes");
  }
  await server.stop();
  expect(storedEvidence(sandbox).map(({ meta }) => meta)).toEqual([]);
  expect([remains(), readdirSync(join(sandbox.data, "otel-bodies"))]).toEqual([[], []]);
});
