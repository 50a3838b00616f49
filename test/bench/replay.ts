// Opening a long replay and stepping through it, against a short one that has the same last rounds.

import { Sandbox } from "../support/sandbox";
import { launchBrowser, openWindow, printMedians, timed, untilShown, visit } from "./browser";
import { LONG, linesOf, realRounds, SHORT } from "./long-session";
import { judge } from "./measure";

const [WARM_UP, TURNS, STEPS] = [1, Number(process.env.TURNS ?? 7), 5];
const DETAIL = '[aria-label="Detail"]:has([aria-busy="false"])';

const rounds = realRounds(LONG);
const sandbox = new Sandbox();
const browser = await launchBrowser(sandbox);
try {
  for (const length of [SHORT, LONG])
    sandbox.write(`logs/s${length}.jsonl`, linesOf(`s${length}`, rounds.slice(-length)));
  await sandbox.reins(["import", `${sandbox.root}/logs`]);
  const { dashboard } = await sandbox.serve(["--no-watch"]);
  const page = await openWindow(browser, dashboard);
  const [opening, stepping, tasks] = [0, 1, 2].map(() => ({ [SHORT]: [], [LONG]: [] }));
  const linked = new Map();
  for (const length of [SHORT, LONG])
    linked.set(length, (await sandbox.json("show", `s${length}`)).rounds.at(-SHORT).id);
  for (let turn = -WARM_UP; turn < TURNS; turn++)
    for (const length of [SHORT, LONG]) {
      await page.goto("about:blank");
      const opened = await timed(async () => {
        await visit(page, dashboard, `/sessions/s${length}?round=${linked.get(length)}`);
        await untilShown(page, `main:has([role="slider"]):has([role="option"][aria-selected="true"]) ${DETAIL}`);
      });
      const steps = [];
      for (let step = 0; step < STEPS; step++) {
        const before = await page.getAttribute('[role="listbox"]', "aria-activedescendant");
        const next = async () => {
          await page.keyboard.press("j");
          await untilShown(page, `main:not(:has([aria-activedescendant="${before}"])) ${DETAIL}`);
        };
        steps.push(await timed(next));
      }
      if (turn < 0) console.log(`First opening at ${length}: ${Math.round(opened)} ms`);
      if (turn < 0) continue;
      opening[length].push(opened);
      stepping[length].push(...steps);
      tasks[length].push(Math.max(0, ...(await page.evaluate(() => longTasks))));
    }
  const [openShort, openLong] = printMedians("Opening", opening);
  const [stepShort, stepLong] = printMedians("Stepping", stepping);
  const [, longest] = printMedians("Longest task of a visit (0: none over 50 ms)", tasks);
  judge(`Opening ${LONG} rounds, over ${SHORT}`, openLong / openShort, 2);
  judge(`Stepping in ${LONG} rounds, over ${SHORT}`, stepLong / stepShort, 2);
  judge(`Longest task at ${LONG} rounds, in ms`, longest, 100);
} finally {
  await browser.close();
  await sandbox.dispose();
}
