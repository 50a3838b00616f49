import { expect } from "vitest";
import { basisOf } from "../../core/analysis/health/report";
import { loadTrend } from "../../db/queries/health";
import { historyOf } from "../../db/sessions/health";
import { CopilotLog } from "../support/copilot";
import { logged, storeOf } from "../support/evidence";
import { test } from "../support/fixtures";
import { say } from "../support/model";
import { Recording } from "../support/recorded";
import { START, Transcript } from "../support/transcript";

const [PROJECT, DAY] = ["/work/shop", 86_400_000];
const NOW = START + 300 * DAY;

const worked = (id, day, cwd = PROJECT) =>
  logged(new Transcript(id, { cwd }, START + day * DAY).prompt("Go").response(1000 + day, [say("Done")]));
const idsIn = (history) => history?.sessions.map(({ session }) => session);

test("the window ends at the project's last session that did work, unless days are asked for", () => {
  const store = storeOf([
    worked("ancient", -95),
    worked("old", -40),
    worked("earlier", -20),
    worked("last", 0),
    worked("elsewhere", 299, "/work/blog"),
    logged(new Transcript("unanswered", {}, START + 100 * DAY).prompt("Go")),
  ]);
  const history = historyOf(store, PROJECT, NOW);
  expect(idsIn(history)).toEqual(["earlier", "last", "unanswered"]);
  expect(basisOf({ parts: [], window: history.window })).toMatch(
    /3 sessions \(2 rounds\) from \d+ Feb to \d+ Mar 2026\. To include 2 earlier sessions, run `reins gc --days 395`\.$/,
  );
  expect(historyOf(store, PROJECT, NOW, 395).window).toMatchObject({ sessions: 5, earlier: undefined });
  expect(historyOf(store, PROJECT, NOW, 30)).toBeUndefined();
  expect(idsIn(historyOf(store, PROJECT, NOW, 310))).toEqual(["last", "unanswered"]);
  expect(loadTrend(store, PROJECT, NOW).trend.points.map(({ session }) => session)).toEqual(["old", "earlier", "last"]);
});

test("sessions of every harness count", () => {
  const store = storeOf([logged(new CopilotLog("other").prompt("Go").response("Done")), worked("own", -1)]);
  expect(historyOf(store, PROJECT, NOW).sessions).toMatchObject([
    { harness: "claude-code" },
    { harness: "copilot", session: "other", rounds: 1 },
  ]);
  const { points } = loadTrend(store, PROJECT, NOW).trend;
  expect(points.map(({ session, figures }) => [session, figures.hookFailures?.value])).toEqual([
    ["own", 0],
    ["other", undefined],
  ]);
});

test("another agent's sessions do not show that Claude Code's hook never fires", ({ sandbox }) => {
  const hooks = { PreToolUse: [{ matcher: "mcp__old__.*", hooks: [{ type: "command", command: "true" }] }] };
  const past = new Recording(sandbox, { ".claude/settings.json": JSON.stringify({ hooks }) });
  for (let n = 0; n < 10; n++) {
    const log = new CopilotLog(`other-${n}`).prompt("Go").response("", [["c", "bash", { command: "ls" }]]);
    log.rows[0].data.context.cwd = sandbox.project;
    past.keep(log.result("c", "a.ts").response("Done"));
  }
  expect(past.scan()).toMatchObject({ window: { sessions: 10 }, findings: [] });
});
