import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { closedAfter, posixTest } from "../support/fixtures";
import { send } from "../support/http";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE, makeShop, PROMPT } from "../support/shop";

const TEST = [use("Bash", { command: "npm test" })];
const GUARD = /Reins loop guard/g;

async function startLooping(sandbox, flags, fourth = () => TEST) {
  makeShop(sandbox);
  const model = await closedAfter(scriptedModel([TEST, TEST, TEST, fourth, TEST, [say("I give up.")]]));
  const { child, done } = sandbox.start(["run", ...flags, "--", CLAUDE, "-p", PROMPT], {
    ANTHROPIC_BASE_URL: model.url,
  });
  child.stdin.end();
  const warnings = () =>
    model.requests
      .filter(({ url }) => url.includes("/v1/messages"))
      .map(({ body }) => String(body).match(GUARD)?.length ?? 0);
  return { child, done, warnings };
}

posixTest("a loop shows while the agent runs, and the guard tells it once", async ({ sandbox }) => {
  const server = await sandbox.serve(["--no-watch"]);
  const { page, go, steps, detail } = await openPage(sandbox, server.dashboard);
  await page.addInitScript(() => {
    window.shown = [];
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(_title, { body }) {
        window.shown.push(body);
      }
    };
  });
  await go("/alerts");
  await page.getByRole("button", { name: "Notify me" }).click();
  const model = new EventEmitter();
  const { child, done, warnings } = await startLooping(
    sandbox,
    ["--guard"],
    async () => (await once(model, "answer"))[0],
  );

  const group = page.getByRole("region", { name: "Same call, same result" });
  await see(group).toContainText("npm test");
  await see.poll(() => page.evaluate(() => window.shown)).toEqual([expect.stringContaining("npm test")]);
  await group.getByRole("button", { name: /npm test/ }).click();
  await group.getByRole("link", { name: "Open the replay" }).click();
  await see(steps.filter({ hasText: /3 times/ })).toHaveCount(1);
  await see(detail.getByRole("article").first()).toContainText("it had not ended");
  expect(child.exitCode).toBeNull();
  model.emit("answer", TEST);

  await done;
  expect(warnings()).toEqual([0, 0, 0, 1, 1, 1]);
  await see(steps.filter({ hasText: "Reins loop guard" })).toHaveCount(1);
  expect((await sandbox.json("why", "Reins loop guard")).hits[0]).toMatchObject({
    source: { hook: "reins run --guard" },
    firstRound: "req_4",
  });
});

posixTest(
  "without the guard nothing is said; an alert can be learned from, dismissed and muted",
  async ({ sandbox }) => {
    const { done, warnings } = await startLooping(sandbox, []);
    await done;
    expect(warnings()).toEqual([0, 0, 0, 0, 0, 0]);

    const { dashboard } = await sandbox.serve(["--no-watch"]);
    const { page, go } = await openPage(sandbox, dashboard);
    const click = (name) => page.getByRole("button", { name }).click();
    const silence = async () => (await sandbox.onlySession()).alerts[0].silenced;
    await go("/alerts");
    await click(/npm test/);
    await click("Learn from it");
    await page.getByLabel("Right way").fill("Read the failing assertion first");
    await see(page.getByRole("region", { name: /pitfalls\.md/ })).toContainText("Read the failing assertion first");
    await click("Write it");
    await see(page.getByRole("dialog")).toContainText("Written.");
    expect(readFileSync(join(sandbox.project, ".claude", "pitfalls.md"), "utf8")).toContain(
      "Read the failing assertion first",
    );
    await click("Close");

    await click("Dismiss");
    await see(page.getByText("No loops and no pitfalls")).toBeVisible();
    sandbox.write("data/config.json", { alerts: { cycle: { repeats: 9 } } });
    expect(await silence()).toBe("dismissed");
    const { id, alerts } = await sandbox.onlySession();
    await go(`/sessions/${id}?round=${alerts[0].round}`);
    await click("Restore");
    await click("Dismiss");
    await see(page.getByText(/^Dismissed: /)).toBeVisible();
    await go("/alerts?show=silenced");
    await click("Mute");
    await see(page.getByRole("button", { name: "Unmute" })).toBeVisible();
    expect(await silence()).toBe("muted");

    const api = Object.assign(new URL(dashboard), { pathname: "/api/alerts" }).href;
    const body = JSON.stringify({ name: "same-call", isSilenced: false });
    expect((await send(api, { method: "POST", headers: { origin: "http://127.0.0.1:1" }, body })).status).toBe(403);
    expect(await silence()).toBe("muted");
  },
);
