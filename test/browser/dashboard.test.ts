import { appendFileSync } from "node:fs";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { say, use } from "../support/model";
import { START, Transcript } from "../support/transcript";

const DAY = 86_400_000;
const put = (sandbox, transcript, name = transcript.id) =>
  sandbox.write(`home/.claude/projects/p/${name}.jsonl`, String(transcript));

function longSession(rounds, start = START) {
  const transcript = new Transcript("long", {}, start).prompt("Count");
  for (let round = 1; round <= rounds; round++) {
    transcript
      .response(round, [use("Bash", { command: `echo ${round}` })])
      .result(`toolu_${round}_0`, `said ${round}`, { isError: round === 200 });
  }
  return transcript;
}

async function open(sandbox, path, options?) {
  await sandbox.json("import", sandbox.config);
  const dashboard = await openPage(sandbox, (await sandbox.serve()).dashboard, options);
  if (path) await dashboard.go(path);
  return dashboard;
}

test("an empty dashboard says how to begin, and fills by itself", async ({ sandbox }) => {
  const { page, sessions } = await openPage(sandbox, (await sandbox.serve()).dashboard);
  await see(page.getByText("No sessions yet")).toBeVisible();
  put(sandbox, new Transcript().prompt("First light"));
  await see(sessions).toContainText(["First light"]);
  await page.getByRole("link", { name: "Setup" }).click();
  await see(page.getByRole("heading", { name: "1 of 4 channels is arriving" })).toBeVisible();
  await see(page.getByRole("listitem").filter({ hasText: "Proxy" }).first()).toContainText(/reins\S* run --upstream/);
});

test("sessions are filtered by project, date and title, and Back returns to the filter", async ({ sandbox }) => {
  put(sandbox, new Transcript("a").prompt("Fix login"));
  put(sandbox, new Transcript("b", { cwd: "C:\\code\\blog" }, START + 5 * DAY).prompt("写文章"));
  put(sandbox, new Transcript("c", {}, START + 10 * DAY).prompt("Fix cart"));
  const { page, sessions, press } = await open(sandbox);
  await see(sessions).toContainText(["Fix cart", "写文章", "Fix login"]);
  await page.getByLabel("Project").selectOption({ label: "shop" });
  await see(sessions).toHaveCount(2);
  await page.getByLabel("To", { exact: true }).fill("2026-03-12");
  await see(sessions).toHaveText([/Fix login/]);
  await sessions.click();
  await see(page.getByRole("heading", { name: "Fix login" })).toBeVisible();
  await page.goBack();
  await see(sessions).toHaveText([/Fix login/]);
  await page.getByRole("button", { name: "Clear" }).click();
  await press("/");
  await page.keyboard.type("文章");
  await see(sessions).toHaveText([/写文章/]);
});

test("a long replay has deep links, jumps to what is notable, and plays", async ({ sandbox }) => {
  put(sandbox, longSession(300));
  const { page, steps, selected, detail, press } = await open(sandbox, "/sessions/long?round=req_150&tab=saw");
  await see(selected).toContainText("echo 150");
  await see(selected).toBeInViewport();
  await see(detail).toContainText("said 149");
  expect(await steps.count()).toBeLessThan(80);
  await press("n");
  await press("1");
  await see(detail.getByRole("article")).toContainText("said 200");
  await see(page).toHaveURL(/round=req_200&tab=did/);
  await press(" ");
  await see(selected).toContainText("echo 202");
  await page.getByRole("button", { name: "Pause" }).click();
  await see(page.getByRole("button", { name: "Play" })).toBeVisible();
  await page.getByRole("slider").click({ position: { x: 1, y: 40 } });
  await see(detail.getByRole("heading", { name: "Round 1", exact: true })).toBeVisible();
  await page.goto(new URL("?round=req_290&tab=changed", page.url()).href);
  await see(selected).toBeInViewport();
  const base = detail.getByLabel("Compare with");
  await base.focus();
  await base.selectOption("round 287");
  await see(detail).toContainText("6 entered");
});

test("a live session is followed at its end, but a reader further up is left in peace", async ({ sandbox }) => {
  const lines = String(longSession(3, Date.now())).split(/(?<=\n)/);
  const path = put(sandbox, lines.slice(0, 3).join(""), "long");
  const { steps, selected, press } = await open(sandbox, "/sessions/long");
  appendFileSync(path, lines.slice(3, 5).join(""));
  await see(selected).toContainText("echo 2");
  await press("k");
  appendFileSync(path, lines.slice(5).join(""));
  await see(steps.last()).toContainText("echo 3");
  await see(selected).toContainText("echo 1");
});

test("a subagent folds under its call, and hooks show what they printed", async ({ sandbox }) => {
  const main = new Transcript()
    .prompt("Review")
    .response(1, [use("Agent", { prompt: "Look", subagent_type: "reviewer" }, "call")]);
  main.attach({
    type: "hook_success",
    hookName: "PreToolUse:Agent",
    toolUseID: "call",
    command: "note.sh",
    stdout: "be brief",
  });
  put(sandbox, main.result("call", "Looks right", { toolUseResult: { agentId: "a1" } }));
  put(
    sandbox,
    new Transcript("session-a", { agentId: "a1", isSidechain: true }, START + 1000)
      .prompt("Look")
      .response(2, [say("Inner words")]),
    "agent-a1",
  );
  const { steps, detail, press } = await open(sandbox, "/sessions/session-a?tab=hooks");
  await see(detail.getByRole("article", { name: "PreToolUse:Agent hook" })).toContainText(/note\.sh.*be brief/);
  await see(steps.last()).toContainText(/1\.1.*Inner words/);
  await press("j");
  await see(detail).toContainText("Looks right");
  await press("Enter");
  await see(steps).toHaveCount(3);
});

test("recorded markup stays text", async ({ sandbox }) => {
  const markup =
    '</script><img src=x onerror="window.hit=1"> ![a](https://site.example/a.png) [b](javascript:window.hit=1)';
  put(
    sandbox,
    new Transcript("odd id/../?#%")
      .prompt(markup)
      .response(1, [say(markup), use("Bash", { command: markup })])
      .result("toolu_1_1", markup),
    "odd",
  );
  const { page, sessions, detail, press } = await open(sandbox);
  await sessions.click();
  await see(page.getByRole("region", { name: "Outcome" })).toContainText(markup);
  await see(page.locator('main img, main a:not([href^="/"])')).toHaveCount(0);
  await press("o");
  await see(detail.getByRole("article")).toContainText(markup);
  await see(page.locator('main img, main a:not([href^="/"])')).toHaveCount(0);
  await press("2");
  await see(detail).toContainText(markup);
  expect(await page.evaluate("window.hit")).toBeUndefined();
});

test("the theme follows the system until it is chosen", async ({ sandbox }) => {
  const { page } = await openPage(sandbox, (await sandbox.serve()).dashboard, { colorScheme: "dark" });
  await see(page.locator("body")).toHaveCSS("background-color", "rgb(17, 19, 24)");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await see(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
});
