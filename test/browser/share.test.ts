import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { SESSION } from "../support/evidence";
import { test } from "../support/fixtures";
import { leaksIn, leakySession } from "../support/leaky";
import { plant } from "../support/planted";
import { unpacked } from "../support/secrets";

const TABS = ["did", "saw", "changed", "decided", "hooks", "raw"];

/** What each tab says of the second round. */
async function tabTexts({ page, steps }) {
  const texts = [];
  await page.getByRole("button", { name: "Rounds", exact: true }).click();
  await steps.filter({ hasText: "date" }).click();
  for (const name of TABS) {
    await page.getByRole("tab", { name }).click();
    await see(page.getByRole("tab", { name, selected: true })).toBeVisible();
    await see(page.locator("[aria-busy=true], [aria-label=Loading]")).toHaveCount(0);
    texts.push(await page.getByRole("tabpanel").innerText());
  }
  return texts;
}

test("Share gives a page that replays offline, as the dashboard does and without its secrets", async ({ sandbox }) => {
  plant(sandbox, ...leakySession());
  const server = await sandbox.serve(["--no-watch"]);
  const view = await openPage(sandbox, server.dashboard);
  const { page, go, press, steps, detail } = view;
  await go(`/sessions/${SESSION}`);
  const inDashboard = await tabTexts(view);

  const dialog = page.getByRole("dialog", { name: "Share this session" });
  const download = async (name) => {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      dialog.getByRole("button", { name: "Download" }).click(),
    ]);
    expect(file.suggestedFilename()).toMatch(/^session-.*\.html$/);
    await file.saveAs(join(sandbox.root, name));
    return pathToFileURL(join(sandbox.root, name));
  };
  await page.getByRole("button", { name: "Share" }).click();
  await see(dialog.getByRole("listitem").first()).toContainText(/6 secrets.*DB_PASSWORD/);
  await dialog.getByLabel("Also mask").fill("deploy the, nowhere");
  const masked = await download("masked.html");
  await page.getByRole("button", { name: "Share" }).click();
  await dialog.getByRole("checkbox").uncheck();
  const plain = await download("plain.html");
  expect(leaksIn(unpacked(readFileSync(masked), masked.href))).toEqual([]);
  expect(leaksIn(unpacked(readFileSync(plain), plain.href))).toContain("password");

  await page.goto("about:blank");
  await server.stop();
  await page.context().unrouteAll();
  await page.context().setOffline(true);
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));

  await page.goto(plain.href);
  await see(page.getByRole("note")).toContainText("Nothing was masked");
  expect(await tabTexts(view)).toEqual(inDashboard);

  await page.goto(masked.href);
  await see(page.getByRole("note")).toContainText("Masked 6 secrets");
  await press("o");
  await steps.first().click();
  await see(detail).toContainText("</script><script>document.title = 'ran'</script>");
  await steps.filter({ hasText: "shot.png" }).click();
  await see(detail).toContainText("Image was left out of the export");
  await press("End");
  await see(detail).toContainText(/I used MASKED_SECRET_\d/);
  await see(detail).toContainText("修复测试 Größe");
  await see(page).toHaveTitle(/^MASKED_TEXT_1 shop/);
  await see(page.locator("body")).toHaveCSS("font-size", "13px");
  expect(leaksIn((await tabTexts(view)).join())).toEqual([]);
  expect(requested.filter((url) => !url.startsWith("data:"))).toEqual([plain.href, masked.href]);

  view.tolerate(/Content Security Policy/);
  const violated = await page.evaluate(() => {
    new Image().src = "http://127.0.0.1:9/pixel";
    return new Promise((resolve) =>
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective)),
    );
  });
  expect(violated).toBe("img-src");
});
