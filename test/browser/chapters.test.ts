import { expect } from "vitest";
import { barriersOn } from "../support/accessibility";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { Work } from "../support/work";

function longWork() {
  const work = new Work().times(5, (own, index) => own.read(`file${index}.ts`, `text ${index}`));
  work.edit("const limit = 1;", "const limit = 2;").answer("Done.");
  work.prompt("No, that is wrong, the limit has to stay below two").edit("const limit = 2;", "const limit = 0;");
  work.answer("Done.").prompt("<command-name>/compact</command-name>");
  work.add({ type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "manual" } });
  work
    .prompt("すべての部品をビルドしてください")
    .times(40, (own, index) => own.run(`make part${index}`, `made ${index}`));
  return work.answer("All built.");
}

test("a long timeline reads as chapters, by keyboard, beside a terminal", async ({ sandbox }) => {
  sandbox.write("home/.claude/projects/p/session-a.jsonl", String(longWork()));
  await sandbox.json("import", sandbox.config);
  const { page, go, press, steps, selected, detail } = await openPage(sandbox, (await sandbox.serve()).dashboard, {
    viewport: { width: 720, height: 900 },
  });
  await go("/sessions/session-a?tab=did");
  await see(steps).toHaveText([/Fix the tests.*7 rounds/, /wrong.*correction/, /compact/, /ビルド.*41 rounds/]);
  await press("Enter");
  await see(steps.nth(1)).toContainText(/5 reads in 5 rounds.*file0\.ts · file1\.ts/);
  expect(await barriersOn(page)).toEqual([]);
  await steps.nth(1).click();
  await see(steps.nth(5)).toContainText(/Read.*file4\.ts/);

  await see(detail).toContainText("text 0");
  await press("Tab");
  await see(detail.locator(":focus")).toHaveCount(1);
  await press("d");
  await see(page.getByRole("listbox", { name: "Timeline" })).toBeFocused();
  await press("d");
  await press("j");
  await see(detail.locator(":focus")).toContainText("text 1");

  await press("n");
  await see(selected).toContainText("correction");
  await press("n");
  await see(selected).toContainText("/compact");
  await press("End");
  await see(selected).toContainText("All built.");
  await press("z");
  await see(steps).toHaveCount(4);
  await see(selected).toContainText("ビルド");

  await page.getByRole("group", { name: "Who decided" }).getByRole("button").click();
  await press("End");
  await see(steps).toHaveCount(1);
  await see(selected).toContainText("/compact");

  await page.evaluate(() => fetch("/api/sessions/session-a", { method: "DELETE" }));
  await see(page.getByRole("heading", { name: "This session is no longer on record" })).toBeVisible();
  await see(page.getByText("Fix the tests")).toHaveCount(0);
});
