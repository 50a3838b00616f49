// All the processor time that `reins serve` spends on one more round of a live session. It reads /proc, so it needs Linux.

import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { GROWTH } from "../../db/derive/reviews";
import { databasePath } from "../../db/store/version";
import { Sandbox } from "../support/sandbox";
import { makeShop } from "../support/shop";
import { linesOf, realRounds, SHORT } from "./long-session";
import { judge } from "./measure";

const LONG = Number(process.env.ROUNDS ?? 8000);
/** The long session is first followed for so many rounds, which leaves it the checkpoints of one that was watched. */
const LEAD_IN = 80;
const [WARM_UP, TURNS] = [8, Number(process.env.TURNS ?? 32)];
/** Each short session takes so many of the new rounds, so that it stays near its length. */
const PER_SHORT = 8;
/** A person takes a minute over a prompt about so often. */
const PAUSES_APART = 10;
const PAUSE_MS = 1500;

const proc = (path) => readFileSync(`/proc/${path}`, "utf8");

/** Of a process, its threads and its children, in milliseconds. */
function cpuOf(pid) {
  return readdirSync(`/proc/${pid}/task`).reduce((total, task) => {
    const children = proc(`${pid}/task/${task}/children`).split(" ").filter(Boolean);
    const own = Number(proc(`${pid}/task/${task}/schedstat`).split(" ")[0]) / 1e6;
    return children.reduce((sum, child) => sum + cpuOf(child), total + own);
  }, 0);
}

const rounds = realRounds(LONG + WARM_UP + TURNS + 1, Date.now());
const sandbox = new Sandbox();
try {
  makeShop(sandbox);
  const lines = (id, from, to) => linesOf(id, rounds.slice(from, to)).replaceAll("/work/shop", sandbox.project);
  const begin = (id, from, to) => sandbox.write(`home/.claude/projects/shop/${id}.jsonl`, lines(id, from, to));
  const shortOf = (turn) => `short${Math.floor(turn / PER_SHORT)}`;
  const paths = { long: begin("long", 0, LONG - LEAD_IN) };
  for (let turn = 0; turn < WARM_UP + TURNS; turn += PER_SHORT)
    paths[shortOf(turn)] = begin(shortOf(turn), LONG + turn - (SHORT - PER_SHORT / 2), LONG + turn);
  await sandbox.reins(["import", sandbox.config]);
  const { pid } = await sandbox.serve();
  const database = new Database(databasePath(sandbox.data));
  const one = (query, ...given) =>
    database
      .prepare(query)
      .pluck()
      .get(...given);
  const until = async (isDone) => {
    while (!isDone()) await sleep(50);
  };
  /** What the server spends until it has done the work, and for a while after, less what it spends when idle. */
  let idle = 0;
  const spentOn = async (work) => {
    const [before, start] = [cpuOf(pid), performance.now()];
    await work();
    await sleep(PAUSE_MS);
    return cpuOf(pid) - before - idle * (performance.now() - start);
  };
  const add = (id, turn) => async () => {
    const count = () => one("select round_count from sessions where id = ?", id);
    const before = count();
    for (const [index, row] of rounds[LONG + turn].entries())
      row.timestamp = new Date(Date.now() + index).toISOString();
    appendFileSync(paths[id], lines(id, LONG + turn, LONG + turn + 1));
    await until(() => count() > before);
  };
  /** Does now what the server would do after a silence. */
  const bringOn = (time) => async () => {
    database.prepare(`update unreviewed set ${time} = 0`).run();
    await until(() => !one(`select 1 from unreviewed where ${time} = 0`));
  };
  for (let turn = -LEAD_IN; turn < 0; turn++) await add("long", turn)();
  await bringOn("due_at")();
  const pauses = { count: 0, spent: 0 };
  const spent = { short: 0, long: 0 };
  for (let turn = 0; turn < WARM_UP + TURNS; turn++) {
    if (turn === WARM_UP) {
      // The least of several, as other work may fall into any one of them.
      const samples = [];
      while (samples.length < 8) samples.push(await spentOn(() => undefined));
      idle = Math.min(...samples) / PAUSE_MS;
    }
    const [short, long] = [await spentOn(add(shortOf(turn), turn)), await spentOn(add("long", turn))];
    if (turn < WARM_UP) continue;
    Object.assign(spent, { short: spent.short + short / TURNS, long: spent.long + long / TURNS });
    // A pause costs a short session nothing, as it is up to date.
    if ((turn + 1) % PAUSES_APART !== 0) continue;
    pauses.count++;
    pauses.spent += await spentOn(async () => {
      await bringOn("check_at")();
      await until(() => !one("select 1 from unreviewed where due_at = 0"));
    });
  }
  await add("long", WARM_UP + TURNS)();
  const review = await spentOn(bringOn("due_at"));
  database.close();
  const share = review / (LONG * GROWTH);
  console.log(
    `One more round takes ${spent.short.toFixed(1)} ms at ${SHORT} rounds, and ${spent.long.toFixed(1)} ms at ${LONG}.`,
  );
  console.log(
    `A review takes ${Math.round(review)} ms, which is ${share.toFixed(1)} ms for each round that it waits for.`,
  );
  console.log(`The ${pauses.count} pauses take ${(pauses.spent / TURNS).toFixed(1)} ms for each round.`);
  const long = spent.long + share + pauses.spent / TURNS;
  judge(`All CPU for one more round, at ${LONG} rounds over ${SHORT}`, long / spent.short, 1.5);
} finally {
  await sandbox.dispose();
}
