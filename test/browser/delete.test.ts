import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { fourChannels } from "../support/four-channels";
import { SECRET, watchFor } from "../support/remains";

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
