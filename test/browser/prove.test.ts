import { expect } from "vitest";
import { barriersOn } from "../support/accessibility";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { postJson } from "../support/http";
import { obedientModel, plant, recordedRound } from "../support/planted";

test("a rule is tested from the Why page, after its cost is shown", async ({ sandbox }) => {
  plant(sandbox, recordedRound());
  let [isStalled, stalled] = [false, 0];
  const model = await obedientModel(
    (has) => has(12),
    (_number, response) =>
      isStalled &&
      ++stalled &&
      response.writeHead(429, { "retry-after": "60" }).end('{"error":{"message":"Slow down"}}'),
  );
  const server = await sandbox.serve(["--no-watch"], { ANTHROPIC_BASE_URL: model.url });
  const { page, go } = await openPage(sandbox, server.dashboard);
  await go("/why?q=rule+12+closely&session=session-a");
  await page.getByRole("button", { name: "Test this" }).click();
  const dialog = page.getByRole("dialog");
  await see(dialog).toContainText("cannot tell in which round");
  const drafting = page.waitForResponse((response) => response.request().postData()?.includes("git commit"));
  await dialog.getByLabel("Count").fill("git commit");
  await see(dialog).toContainText("The model did it in this round");
  await see(dialog).toContainText("20 calls to claude-sonnet-4-5");
  // A page on another port can start nothing, even with the key and the plan's digest.
  const draft = await drafting;
  const key = { "reins-key": await draft.request().headerValue("reins-key") };
  const question = { ...draft.request().postDataJSON(), seek: false };
  const { digest } = JSON.parse((await postJson(draft.url(), question, key)).text).plan;
  for (const origin of [model.url, "null"])
    expect((await postJson(draft.url(), { ...question, digest }, { ...key, origin })).status).toBe(403);
  expect((await postJson(draft.url(), { ...question, samples: 200, digest }, key)).text).toContain("Nothing was sent");
  expect(model.requests).toEqual([]);
  await dialog.getByRole("button", { name: "Send 20 calls" }).click();
  await see(dialog).toContainText("10 of 10 did it; without, 0 of 10.");
  await dialog.getByRole("button", { name: "Responses" }).click();
  await see(dialog).toContainText("git commit -m done× 10");
  expect(await barriersOn(page)).toEqual([]);

  await dialog.getByRole("button", { name: "Search all instructions" }).click();
  await dialog.getByRole("button", { name: "Send about" }).click();
  await see(dialog.getByRole("region", { name: "Result" })).toContainText("Follow rule 12 closely.");

  await see(dialog.getByRole("button", { name: "Send again" })).toBeVisible();
  isStalled = true;
  await dialog.getByRole("button", { name: "Send again" }).click();
  await expect.poll(() => stalled).toBe(1);
  await see(dialog).toContainText(/HTTP 429: Slow down\. Attempt 2 of 7 follows in \d/);
  await dialog.getByRole("button", { name: "Stop" }).click();
  await see(dialog).toContainText(/Stopped\..*HTTP 429: Slow down/);
});
