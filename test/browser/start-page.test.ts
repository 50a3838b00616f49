import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { barriersOn } from "../support/accessibility";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";

const LISTING = /\/api\/sessions\?/;

test("the empty dashboard opens the demo, whose start page filters, waits, fails and leads back", async ({
  sandbox,
}) => {
  const own = await sandbox.serve();
  const { page, sessions, selected, go, tolerate } = await openPage(sandbox, own.dashboard, {
    viewport: { width: 1024, height: 700 },
  });
  const button = (name) => page.getByRole("button", { name });
  const concerns = page.getByRole("region", { name: "Needs attention" }).getByRole("link");
  const chart = page.getByRole("region", { name: "Use and cost" });

  const started = page.waitForRequest("**/api/events", { timeout: 90_000 });
  await button("Open the demo").click();
  const demo = new URL((await started).url()).origin;
  await see(page.getByRole("complementary", { name: "Demo" })).toContainText("These sessions are scripted");
  await see(sessions.first()).toContainText("Fix the failing tests in auth.ts");
  const findings = page.getByRole("region", { name: "What keeps going wrong" });
  const finding = (text) => findings.getByRole("listitem").filter({ hasText: text });
  await see(findings.getByRole("listitem").first()).toContainText(/npm run typecheck.*CLAUDE\.md:9 asks for it/);
  await see(finding("CHANGELOG.md")).toContainText("in 5 sessions");
  await see(finding("python")).toContainText(/Fixed.*4 of 4 before, 0 of 4 since/);
  expect(await barriersOn(page)).toEqual([]);
  await finding("npm run typecheck").getByRole("button", { name: "Fix" }).click();
  await see(page.getByRole("dialog")).toContainText("npm run types");
  await see(button("Copy as prompt")).toHaveCount(0);
  await page.keyboard.press("Escape");

  await button("2 denials").click();
  await see(concerns).toHaveText([/the hook guard-staging\.mjs/, /the rule Read\(\.\/\.env\)/]);
  await chart.getByRole("button", { name: /^help-centre/ }).click();
  await see(sessions).toHaveCount(6);
  await see(page.getByText("All quiet")).toBeVisible();
  await button(/^Requests$/).click();
  await see(chart).toContainText("Total 266");
  await button(/^Look back to/).click();
  await see(page.getByRole("region", { name: "Needs attention" })).toContainText("since");
  await chart
    .getByRole("button", { name: /\d requests?$/ })
    .first()
    .click();
  await see(sessions).toHaveText([/Support now answers until 8 pm/]);

  tolerate(/status of 500/);
  const held = new Promise((resolve) => page.route(LISTING, resolve, { times: 1 }));
  await page.getByLabel("Search titles").fill("guard-staging");
  await see(page.locator("[aria-busy=true]")).toContainText("Support now answers until 8 pm");
  await (await held).fulfill({ status: 500, body: "The database is locked." });
  await see(page.getByRole("main").getByRole("alert")).toHaveText("The database is locked.");
  await button("Try again").click();
  await see(page.getByText("No session matches these filters")).toBeVisible();

  await page.getByRole("link", { name: "an odd edit" }).click();
  await see(selected).toContainText(/Edit\s*config/);
  await button("Why did it do this?").click();
  await button("Test this").click();
  await see(page.getByRole("dialog")).toContainText("model is scripted");
  await button(/^Send \d+ calls/).click();
  await see(page.getByRole("dialog")).toContainText("10 of 10 did it; without, 0 of 10.");
  await go(`${demo}/why?q=payment+migration&session=demo-rule`);
  await see(page.getByRole("main")).toContainText("checkout.md:8");
  const returned = page.waitForRequest(new URL("/api/events", own.dashboard).href);
  await page.getByRole("link", { name: "Back to your own sessions" }).click();
  await returned;
  await see(page.getByText("No sessions yet")).toBeVisible();
  await button("Open the demo").click();
  await see(page).toHaveURL(`${demo}/`);

  await page.close();
  await own.stop();
  await expect.poll(() => readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith("reins-demo"))).toEqual([]);
});
