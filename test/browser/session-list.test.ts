import { expect } from "vitest";
import { barriersOn } from "../support/accessibility";
import { openPage, see } from "../support/browser";
import { logged } from "../support/evidence";
import { test } from "../support/fixtures";
import { say, use } from "../support/model";
import { plant } from "../support/planted";
import { START, Transcript } from "../support/transcript";

const chore = (index) =>
  new Transcript(`chore-${index}`, { gitBranch: "main" }, START - (index + 1) * 3_600_000)
    .prompt(`Chore ${String(index).padStart(3, "0")}`)
    .response(100 + index, [say("Done")]);

function story() {
  const cart = new Transcript("cart", { gitBranch: "rounding" })
    .prompt(
      "Implement the following plan:\n\n# Plan: 修复购物车的合計金額の丸め誤差\n\n## Context\nAsk the quartermaster.",
    )
    .response(1, [use("Write", { file_path: "/work/shop/src/total.ts", content: "x" }, "write")])
    .result("write", "ok");
  for (const round of [2, 3, 4, 5])
    cart
      .response(round, [use("Bash", { command: "npm test" }, `test-${round}`)])
      .result(`test-${round}`, "Exit code 1\n1 failed", { isError: true });
  cart.response(6, [use("Agent", { description: "Look around", prompt: "Find the rates" }, "agent")]);
  const helper = new Transcript("cart", { isSidechain: true, agentId: "a1" }, cart.clock)
    .prompt("Find the rates")
    .response(7, [use("Bash", { command: "grep -r zugzwang ." }, "grep")])
    .result("grep", "none")
    .response(8, [say("None")]);
  cart.clock = helper.clock;
  cart.result("agent", "None", { toolUseResult: { agentId: "a1" } }).response(9, [say("I gave up")]);
  const { meta, body } = logged(helper);
  return [logged(cart), { meta: { ...meta, path: "/logs/cart/subagents/agent-a1.jsonl" }, body }];
}

test("the list is searched, filtered, sorted and returned to, in a narrow window and another time zone", async ({
  sandbox,
}) => {
  plant(sandbox, ...story(), ...Array.from({ length: 130 }, (_, index) => logged(chore(index))));
  const server = await sandbox.serve(["--no-watch"], { TZ: "UTC" });
  const { page, sessions, selected, press, go, tolerate } = await openPage(sandbox, server.dashboard, {
    viewport: { width: 720, height: 900 },
    timezoneId: "Asia/Tokyo",
  });
  const button = (name) => page.getByRole("button", { name });
  await see(sessions.first()).toContainText(/^修复购物车的合計金額の丸め誤差.*1 file.*check failed.*2026-03-09 21:00/);
  expect(await barriersOn(page)).toEqual([]);

  await page.getByLabel("Search titles and prompts").fill("Quartermaster");
  await see(sessions.locator("mark")).toHaveText(["quartermaster"]);
  await see(sessions).toHaveCount(1);
  expect(await barriersOn(page)).toEqual([]);
  for (const choose of [
    () => page.getByLabel("Branch").selectOption("rounding"),
    () => page.getByLabel("Notable").selectOption("A check last failed"),
    () => page.getByLabel("File changed").fill("src/total"),
  ]) {
    await button("Clear").click();
    await see(page.getByRole("heading", { level: 1 })).toHaveText("131 sessions");
    await choose();
    await see(sessions).toHaveText([/修复/]);
  }
  await button("Clear").click();

  await button("Sort by Session").click();
  await see(sessions.first()).toContainText("Chore 000");
  await button("Sort by Session").click();
  await see(sessions.nth(1)).toContainText("Chore 129");
  await page.getByRole("list", { name: "Sessions" }).evaluate((list) => list.parentElement.scrollTo(0, 115 * 52));
  const opened = sessions.filter({ hasText: "Chore 012" });
  await opened.scrollIntoViewIfNeeded();
  const place = await opened.boundingBox();
  await opened.click();
  await page.waitForURL("**/sessions/chore-12");
  await page.goBack();
  await see(opened).toBeInViewport();
  await expect.poll(() => opened.boundingBox()).toEqual(place);

  await press("Control+k");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("combobox").fill("chore 00");
  await see(dialog).toContainText("These are the first 6 sessions");
  await dialog.getByRole("option", { name: "Show more sessions" }).click();
  await see(dialog.getByRole("group", { name: /^Chore/ })).toHaveCount(10);
  expect(await barriersOn(page)).toEqual([]);
  await dialog.getByRole("combobox").fill("zugzwang");
  await dialog.getByRole("option", { name: /grep -r/ }).click();
  await see(selected).toContainText("zugzwang");

  await go("/alerts");
  await see(page.getByRole("main").locator("time").first()).toHaveText("2026-03-09 21:00");
  const problem = page.getByRole("complementary", { name: "Problem" });
  await button("Notify me").click();
  await see(problem).toContainText("does not let this page show notifications");
  tolerate(/ERR_|Failed to fetch|network error/);
  await server.stop();
  await button(/^Mute/).first().click();
  await see(problem).toContainText("Nothing was changed. Reins does not answer.");
});
