// What `reins serve` takes while it watches 10,000 transcripts that do not change. It reads /proc, so it needs Linux.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "../support/sandbox";
import { realTranscripts, writeCopy } from "./corpus";
import { judge } from "./measure";

const [FILES, PER_FOLDER, LINES] = [10_000, 100, 4];
/** Long enough to take in one of the watcher's full scans. */
const SECONDS = Number(process.env.IDLE_SECONDS ?? 310);
const TICKS_A_SECOND = 100;

const proc = (pid, name) => readFileSync(`/proc/${pid}/${name}`, "utf8");

function ticksOf(pid) {
  const fields = proc(pid, "stat").split(") ")[1].split(" ");
  return Number(fields[11]) + Number(fields[12]);
}

const sandbox = new Sandbox();
try {
  const [{ lines }] = realTranscripts().filter(({ lines }) => lines.length > LINES && lines[1].includes('"sessionId"'));
  for (let copy = 0; copy < FILES; copy++) {
    const name = join("project", `${copy}.jsonl`);
    writeCopy(
      join(sandbox.config, "projects"),
      { name, lines: lines.slice(0, LINES) },
      copy,
      Math.floor(copy / PER_FOLDER),
    );
  }
  await sandbox.reins(["import", join(sandbox.config, "projects")]);
  const { pid, dashboard } = await sandbox.serve();
  await (await fetch(dashboard)).text();
  await sleep(20_000);
  const pids = [pid, ...proc(pid, `task/${pid}/children`).split(" ").filter(Boolean)];
  const total = (measure) => pids.reduce((sum, own) => sum + measure(own), 0);
  const before = total(ticksOf);
  await sleep(SECONDS * 1000);
  judge("Idle, in percent of a core", (100 * (total(ticksOf) - before)) / TICKS_A_SECOND / SECONDS, 1);
  judge(
    "Idle, resident MB of server and dashboard",
    total((own) => (proc(own, "status").match(/VmRSS:\s+(\d+)/)[1] * 1024) / 1e6),
    250,
  );
} finally {
  await sandbox.dispose();
}
