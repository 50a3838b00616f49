// From a round's rows being added to a watched transcript until the replay shows that round.

import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "../support/sandbox";
import { launchBrowser, openWindow, printMedians, timed, untilShown, visit } from "./browser";
import { LONG, linesOf, realRounds, SHORT } from "./long-session";
import { judge } from "./measure";

const [WARM_UP, TURNS] = [1, Number(process.env.TURNS ?? 15)];
/** Long enough for the last round's work to end. The part that varies meets the watcher's timer at every point. */
const pauseBefore = (turn) => 3000 + ((turn * 309) % 500);
const BARS = '[role="slider"]';

const rounds = realRounds(LONG + WARM_UP + TURNS, Date.now());
const sandbox = new Sandbox();
const browser = await launchBrowser(sandbox);
try {
  const arms = [SHORT, LONG].map((length) => {
    const id = `s${length}`;
    const path = sandbox.write(
      `home/.claude/projects/shop/${id}.jsonl`,
      linesOf(id, rounds.slice(LONG - length, LONG)),
    );
    return { length, id, path };
  });
  await sandbox.reins(["import", sandbox.config]);
  const { dashboard } = await sandbox.serve();
  for (const arm of arms) {
    arm.page = await openWindow(browser, dashboard);
    await visit(arm.page, dashboard, `/sessions/${arm.id}?view=rounds`);
    await untilShown(arm.page, BARS);
    await arm.page.keyboard.press("End");
  }
  const times = { [SHORT]: [], [LONG]: [] };
  for (const [turn, round] of rounds.slice(LONG).entries())
    for (const { length, id, path, page } of arms) {
      await sleep(pauseBefore(turn));
      const count = Number(await page.getAttribute(BARS, "aria-valuemax")) + 1;
      const lines = linesOf(id, [round]);
      const taken = await timed(async () => {
        appendFileSync(path, lines);
        await untilShown(page, `${BARS}[aria-valuemax="${count}"]`);
      });
      if (turn >= WARM_UP) times[length].push(taken);
    }
  const [short, long] = printMedians("One more round, until it is on screen", times);
  judge(`One more round at ${LONG} rounds, over one at ${SHORT}`, long / short, 2);
} finally {
  await browser.close();
  await sandbox.dispose();
}
