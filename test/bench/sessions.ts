// The pages that list things, at 10,000 sessions against 1,000.

import { catchUp, indexSteps } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { writing } from "../../db/store/connection";
import { openStore } from "../../db/store/open";
import { say, use } from "../support/model";
import { Sandbox } from "../support/sandbox";
import { Transcript } from "../support/transcript";
import { launchBrowser, openWindow, printMedians, timed, untilShown, visit } from "./browser";
import { judge, prose } from "./measure";

const [FEW, MANY] = [1000, 10_000];
const [WARM_UP, TURNS] = [1, Number(process.env.TURNS ?? 7)];
const [PROJECTS, YEAR_MS] = [40, 365 * 86_400_000];

/** A list reads only summaries, so the sessions are short. Every fifth has a loop, for the Alerts page. */
function transcriptOf(index, count) {
  const start = Date.now() - Math.round(((index + 1) / count) * YEAR_MS);
  const session = new Transcript(`session-${index}`, { cwd: `/work/project-${index % PROJECTS}` }, start);
  session.prompt(prose(index, 120));
  const calls = index % 5 === 0 ? 3 : 0;
  for (let call = 0; call < calls; call++) {
    const id = `call-${index}-${call}`;
    session.response(index * 4 + call + 1, [use("Bash", { command: `make ${index}` }, id)]);
    session.result(id, "Error: no such target", { isError: true });
  }
  return session.response(index * 4 + 4, [say(prose(-index, 200))]);
}

function fill(sandbox, count) {
  const store = openStore(sandbox.data);
  writing(store, () => {
    for (let index = 0; index < count; index++) {
      const meta = { kind: "transcript", path: `/logs/session-${index}.jsonl`, firstLine: 1 };
      storeEvidence(store, { meta, body: Buffer.from(String(transcriptOf(index, count))) });
    }
  });
  catchUp(store);
  Array.from(indexSteps(store));
  store.$client.close();
}

const opening = (path, selector) => async (arm) => {
  await visit(arm.page, arm.dashboard, path);
  await untilShown(arm.page, selector);
};
const ROW = '[aria-label="Sessions"] a';
const JOBS = {
  "Sessions page": opening("/", ROW),
  "Sessions page, filtered": opening("/?q=project-7+session&from=2020-01-01", ROW),
  "Alerts page": opening("/alerts", "main"),
  "Setup page": opening("/setup", "main"),
  "Why page, for a text in one session": opening(`/why?q=${encodeURIComponent(prose(7, 60))}`, "main mark"),
  "Why page, for a text in a fifth of them": opening("/why?q=no+such+target", "main mark"),
  "reins why, for a text in none": ({ sandbox }) => sandbox.reins(["why", "no target such as"]),
  "reins why, for a text in a fifth of them": ({ sandbox }) => sandbox.reins(["why", "no such target"]),
  "reins sessions": ({ sandbox }) => sandbox.reins(["sessions"]),
};

const arms = [FEW, MANY].map((count) => ({ count, sandbox: new Sandbox() }));
const browser = await launchBrowser(arms[0].sandbox);
try {
  for (const arm of arms) fill(arm.sandbox, arm.count);
  for (const arm of arms) {
    arm.dashboard = (await arm.sandbox.serve(["--no-watch"])).dashboard;
    arm.page = await openWindow(browser, arm.dashboard);
  }
  for (const [name, job] of Object.entries(JOBS)) {
    const times = { [FEW]: [], [MANY]: [] };
    for (let turn = -WARM_UP; turn < TURNS; turn++)
      for (const arm of arms) {
        await arm.page.goto("about:blank");
        const taken = await timed(() => job(arm));
        if (turn >= 0) times[arm.count].push(taken);
      }
    const [few, many] = printMedians(name, times);
    judge(`${name} at ${MANY} sessions, over ${FEW}`, many / few, 2);
  }
} finally {
  await browser.close();
  for (const { sandbox } of arms) await sandbox.dispose();
}
