import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { logged } from "../support/evidence";
import { test } from "../support/fixtures";
import { say, use } from "../support/model";
import { plant } from "../support/planted";
import { Transcript } from "../support/transcript";

/** Headless tabs are never hidden, and show no notifications. */
function inBackground() {
  Object.defineProperty(document, "hidden", { configurable: true, value: true });
  localStorage.setItem("reins_notify", "on");
  window.shown = [];
  window.Notification = class {
    static permission = "granted";
    constructor(title) {
      window.shown.push(title);
    }
  };
}

function looping() {
  const rows = new Transcript("loop", {}, Date.now() - 60_000).prompt("Make it pass");
  for (const round of [2, 3, 4, 5, 6])
    rows
      .response(round, [use("Bash", { command: "npm test" }, `test-${round}`)])
      .result(`test-${round}`, "Exit code 1\n1 failed", { isError: true });
  return logged(rows);
}

test("seven hidden tabs that are to notify leave the server within reach, and one of them tells of an alert", async ({
  sandbox,
}) => {
  plant(sandbox, logged(new Transcript("calm").prompt("Say hello").response(1, [say("Hello")])));
  const server = await sandbox.serve(["--no-watch"]);
  const { page, sessions } = await openPage(sandbox, server.dashboard);
  await page.context().addInitScript(inBackground);
  const tabs = [];
  while (tabs.length < 7) {
    const tab = await page.context().newPage();
    const knowsAlerts = tab.waitForResponse("**/api/alerts?*");
    await tab.goto(new URL("/alerts", server.dashboard).href);
    await knowsAlerts;
    tabs.push(tab);
  }
  const shown = async () => (await Promise.all(tabs.map((tab) => tab.evaluate(() => window.shown)))).flat();

  // Another takes over from the one that listened.
  await tabs.shift().close();
  plant(sandbox, looping());
  await see(sessions).toHaveCount(2);
  await see.poll(shown).toEqual(["Make it pass"]);

  const last = tabs.at(-1);
  await last.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: false });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await see(last.getByRole("main")).toContainText("Make it pass");
  expect(await shown()).toEqual(["Make it pass"]);
});
