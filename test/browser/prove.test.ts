import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { obedientModel, plant, recordedRound } from "../support/planted";

test("a rule is tested from the Why page, after its cost is shown", async ({ sandbox }) => {
  plant(sandbox, recordedRound());
  const model = await obedientModel((has) => has(12));
  const server = await sandbox.serve(["--no-watch"], { ANTHROPIC_BASE_URL: model.url });
  const { page, go } = await openPage(sandbox, server.dashboard);
  await go("/why?q=rule+12+closely&session=session-a");
  await page.getByRole("button", { name: "Test this" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Count").fill("git commit");
  await see(dialog).toContainText("20 calls to claude-sonnet-4-5");
  expect(model.requests).toEqual([]);
  await dialog.getByRole("button", { name: "Send 20 calls" }).click();
  await see(dialog).toContainText("10 of 10 did it; without, 0 of 10.");
  await dialog.getByRole("button", { name: "Responses" }).click();
  await see(dialog).toContainText("git commit -m done× 10");
});
