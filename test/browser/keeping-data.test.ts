import { expect } from "vitest";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { setCounter } from "../../db/store/counters";
import { openStore } from "../../db/store/open";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { fourChannels } from "../support/four-channels";
import { SECRET, watchFor } from "../support/remains";

test("a note shows how far an upgrade is, and goes when it is through", async ({ sandbox }) => {
  const store = openStore(sandbox.data);
  for (const item of fourChannels("old", "Hi").all) storeEvidence(store, item);
  catchUp(store);
  setCounter(store, "derivation", -1);
  // A run's dashboard, as a run leaves the work undone.
  const { stderr } = sandbox.start(["run", "--", process.execPath, "-e", "setInterval(() => {}, 1000)"]);
  await expect.poll(stderr).toContain("token=");
  const { page, go, sessions } = await openPage(sandbox, stderr().match(/http\S+/)[0]);
  await go("/");
  await see(page.getByRole("note")).toContainText("0%");
  // Opening a session has it derived all the same.
  const replay = await page.context().newPage();
  await replay.goto(new URL("/sessions/old?view=rounds", page.url()).href);
  await see(replay.getByRole("listbox", { name: "Timeline" })).toBeVisible();
  catchUp(store);
  await see(sessions).toHaveCount(1);
  await see(page.getByRole("note")).toHaveCount(0);
  store.$client.close();
});

test("Delete asks first, and then erases the session", async ({ sandbox }) => {
  for (const [round, [id, prompt]] of Object.entries({ gone: SECRET, kept: "Hi" }).entries())
    sandbox.write(`home/.claude/projects/p/${id}.jsonl`, String(fourChannels(id, prompt, { round }).transcript));
  const { page, go, sessions } = await openPage(sandbox, (await sandbox.serve()).dashboard);
  await see(sessions).toHaveCount(2);
  const remains = watchFor(sandbox.data);
  await go("/sessions/gone");
  for (const answer of ["Cancel", "Delete for good"]) {
    expect(remains()).toContain("packed rows");
    await page.getByRole("button", { name: "Delete" }).click();
    await page.getByRole("dialog").getByRole("button", { name: answer }).click();
  }
  await see(sessions).toHaveCount(1);
  expect(remains()).toEqual([]);
});
