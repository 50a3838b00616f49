import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";

test("a finding is fixed or ignored, and a check is drafted, from the page, after the change is shown", async ({
  sandbox,
}) => {
  sandbox.write("shop/src/a.ts", "");
  sandbox.write("shop/CLAUDE.md", "See [<img src=x>](src/gone.md).\n");
  const rule = sandbox.write("shop/.claude/rules/a.md", "---\nglobs: src/**\n---\nBe kind.\n");
  await sandbox.reins(["gc"]);
  const server = await sandbox.serve(["--no-watch"]);
  const { page, go } = await openPage(sandbox, server.dashboard);
  await go("/health");
  const dialog = page.getByRole("dialog");

  await page.getByRole("button", { name: "Fix it" }).click();
  await see(dialog).toContainText("+paths: src/**");
  expect(readFileSync(rule, "utf8")).toContain("globs:");
  await dialog.getByRole("button", { name: "Write it" }).click();
  await see(page.getByRole("region", { name: "Fixed" })).toContainText("wrong-front-matter");
  expect(readFileSync(rule, "utf8")).toContain("paths:");

  await see(page.getByRole("main")).toContainText("<img src=x>");
  await page.getByRole("button", { name: "Ignore" }).click();
  await dialog.getByLabel("Reason").fill("It is written next week");
  await see(dialog).toContainText('"reason": "It is written next week"');
  // Meanwhile another project becomes the latest, and the file changes.
  sandbox.write("other/CLAUDE.md", "Hi.\n");
  await sandbox.reins(["gc", join(sandbox.root, "other")]);
  sandbox.write("shop/reins.json", "{}\n");
  await dialog.getByRole("button", { name: "Write it" }).click();
  await dialog.getByRole("button", { name: "Draft it again" }).click();
  await see(dialog.getByLabel("Reason")).toHaveValue("It is written next week");
  await dialog.getByRole("button", { name: "Write it" }).click();
  await see(page.getByRole("region", { name: "Score" })).toContainText(/Nothing (to fix|found)/);
  expect(JSON.parse(readFileSync(join(sandbox.project, "reins.json"), "utf8")).gc.ignore).toMatchObject([
    { check: "dead-reference", path: "CLAUDE.md", reason: "It is written next week" },
  ]);

  await page.getByRole("link", { name: "Rules" }).click();
  await page.getByRole("region", { name: ".claude/rules/a.md" }).getByRole("button", { name: "no check yet" }).click();
  await page.waitForURL(/rule=/);
  await page.reload();
  // Its scan shows that the page has come alive, and takes clicks.
  await see(page.getByText(/^Scanned /)).toBeVisible();
  const detail = page.getByRole("complementary", { name: "Rule" });
  await see(detail).toContainText("Be kind.");
  await detail.getByRole("button", { name: "Draft a check" }).click();
  await dialog.getByLabel("Kind").selectOption("added-lines");
  await dialog.getByLabel("Never matches").fill("(");
  await see(dialog.getByRole("status")).toContainText("The check cannot be used.");
  await dialog.getByLabel("Never matches").fill("stupid");
  await see(dialog).toContainText('"never": "stupid"');
  const config = () => JSON.parse(readFileSync(join(sandbox.project, "reins.json"), "utf8"));
  expect(config().checks).toBeUndefined();
  await dialog.getByRole("button", { name: "Write it" }).click();
  await see(detail).toContainText("Check, from reins.json");
  expect(config().checks).toEqual([
    { rule: "Be kind.", path: ".claude/rules/a.md", kind: "added-lines", never: "stupid" },
  ]);
  await detail.getByRole("button", { name: "Change" }).click();
  await dialog.getByLabel("Never matches").fill("silly");
  await see(dialog).toContainText('"never": "silly"');
  await dialog.getByRole("button", { name: "Write it" }).click();
  await see(detail).toContainText("silly");
  await detail.getByRole("button", { name: "Change" }).click();
  await dialog.getByRole("button", { name: "Remove it" }).click();
  await dialog.getByRole("button", { name: "Write it" }).click();
  await see(detail).toContainText("cannot tell yet");
  expect(Object.keys(config())).toEqual(["gc"]);

  const answer = await page.request.post(Object.assign(new URL(server.dashboard), { pathname: "/api/health" }).href, {
    data: { action: "scan", project: sandbox.home },
  });
  expect(await answer.json()).toEqual({ problem: expect.stringContaining("does not know that project") });
});
