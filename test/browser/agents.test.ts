import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { say, use } from "../support/model";
import { START, Transcript } from "../support/transcript";

const message = (from, text) => `<teammate-message teammate_id="${from}">\n${text}\n</teammate-message>`;

test("a lead's lanes open its agents' rounds, and it and its teammate link to each other", async ({ sandbox }) => {
  const lead = new Transcript("lead").prompt("Split the work");
  lead.response(1, [use("Agent", { name: "scout", prompt: "Look" }, "t1"), use("Agent", { prompt: "Count" }, "t2")]);
  lead.result("t1", "Spawned successfully.\nagent_id: scout@crew").result("t2", "Launched");
  lead.prompt(message("scout", "Found <b>it</b>")).response(2, [say("Thanks")]);
  const helper = new Transcript("lead", { agentId: "h1", isSidechain: true }, START + 3000);
  const mate = new Transcript("mate", { teamName: "crew", agentName: "scout" }, START + 3000);
  sandbox.write("logs/lead.jsonl", String(lead));
  sandbox.write("logs/lead/subagents/agent-h1.jsonl", String(helper.prompt("Count").response(3, [say("Seven")])));
  sandbox.write("logs/mate.jsonl", String(mate.prompt(message("team-lead", "Look")).response(4, [say("Seen")])));
  await sandbox.reins(["import", "../logs"]);
  const { page, go, steps, selected, sessions } = await openPage(
    sandbox,
    (await sandbox.serve(["--no-watch"])).dashboard,
  );
  await see(sessions.filter({ hasText: "teammate scout" })).toHaveCount(1);

  await go("/sessions/lead?view=rounds");
  await see(steps.filter({ hasText: "Found <b>it</b>" })).toContainText("scout");
  const lanes = page.getByRole("region", { name: "Agents over time" });
  await see(lanes).toContainText("3 agents, up to");
  await lanes.getByRole("listitem").filter({ hasText: "Count" }).locator("svg").click();
  await see(selected).toContainText("Seven");
  await lanes.getByRole("link", { name: /scout/ }).click();
  await see(page.getByRole("navigation", { name: "Team" })).toContainText("teammate scout in a team of 2 sessions");
  await page.getByRole("link", { name: "Open the lead" }).click();
  await see(page.getByRole("heading", { level: 1 })).toHaveText("Split the work");
});
