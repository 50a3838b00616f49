import { expect, onTestFinished, vi } from "vitest";
import { dashboardLink, dashboardToken } from "../../collector/dashboard/access";
import { startDashboard } from "../../collector/dashboard/start";
import { findFiles } from "../../collector/transcripts/find";
import { storeSteps } from "../../collector/transcripts/import-files";
import { backlogSteps, catchUp, deriveSteps } from "../../db/derive";
import { askFor } from "../../db/derive/backlog";
import { openStore } from "../../db/store/open";
import { openPage, see } from "../support/browser";
import { closedAfter, test } from "../support/fixtures";
import { say, use } from "../support/model";
import { ROOT } from "../support/sandbox";
import { START, Transcript } from "../support/transcript";

test("no page gives a part for the whole while sessions are still to be read", async ({ sandbox }) => {
  for (const [name, value] of Object.entries({ ...sandbox.env, REINS_DIST: `${ROOT}/dist` })) vi.stubEnv(name, value);
  sandbox.write("shop/CLAUDE.md", "- Never run `make deploy`.\n");
  for (const hour of [1, 2, 3, 4]) {
    const log = new Transcript(`s${hour}`, { cwd: sandbox.project }, START + hour * 3_600_000)
      .prompt("Build it")
      .response(hour, [use("Bash", { command: "pnpm build" }, `c${hour}`)])
      .result(`c${hour}`, "Exit code 127\nbash: pnpm: command not found", { isError: true });
    sandbox.write(`logs/s${hour}.jsonl`, String(log));
  }
  const lead = new Transcript("lead", { cwd: "/work/other" }, START)
    .prompt("Go")
    .response("lead", [use("Agent", { name: "scout", prompt: "Look" }, "spawn")])
    .result("spawn", "Spawned successfully.\nagent_id: scout@crew\nname: scout");
  const mate = new Transcript("mate", { cwd: "/work/other", teamName: "crew", agentName: "scout" }, START + 3000)
    .prompt('<teammate-message teammate_id="team-lead">\nLook\n</teammate-message>')
    .response("mate", [say("Seen")]);
  sandbox.write("logs/lead.jsonl", String(lead));
  sandbox.write("logs/mate.jsonl", String(mate));
  const [store, report] = [openStore(sandbox.data), (problem) => expect.unreachable(problem)];
  onTestFinished(() => store.$client.close());
  Array.from(storeSteps(findFiles(`${sandbox.root}/logs`, report), { store, report }, 0));
  for (const { stage } of backlogSteps(store)) if (stage !== "listing") break;
  for (const id of ["mate", "lead"]) askFor(store, id);
  Array.from(deriveSteps(store));

  // With no recording process, the backlog waits for this test.
  const port = { number: 0, name: "dashboard" };
  const { url } = await closedAfter(startDashboard({ home: sandbox.data, port, preload: false }, "hidden"));
  const { page, go } = await openPage(sandbox, dashboardLink(url, dashboardToken(sandbox.data)));
  const [main, score] = [page.getByRole("main"), page.getByRole("region", { name: "Score" })];
  for (const [path, words] of [
    ["/alerts", "Open 0 so far"],
    ["/why?q=pnpm+build", "In the sessions read so far"],
    ["/decided?name=Bash", "names this rule or hook so far"],
    ["/compare?q=cart", "No session matches so far"],
    ["/health?tab=rules", "opens when they are read"],
    ["/health?tab=trend", "opens when they are read"],
    ["/health", "still being read"],
  ]) {
    await go(path);
    await see(main).toContainText(words);
  }
  await see(score).toContainText("No score yet");
  await see(score).not.toContainText("100");

  const other = await openPage(sandbox, dashboardLink(url, dashboardToken(sandbox.data)));
  await other.go("/sessions/lead");
  const team = other.page.getByRole("navigation", { name: "Team" });
  await see(team).toContainText(/a team of at least 2 sessions, which cost < \$0.01 so far/);

  catchUp(store);
  await see(score).toContainText(/^97.*1 problem recurs in these 4 sessions/);
  await other.go("/sessions/lead");
  await see(team).toContainText(/a team of 2 sessions, which cost < \$0.01 in all/);
});
