// The first minute with 400 MB of transcripts, as ratios to reading and parsing them. Where CCUSAGE names that
// program, the list is compared with its run too.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { backlogProgress } from "../../db/derive/backlog";
import { sessionListing } from "../../db/queries/session-list";
import { connect } from "../../db/store/connection";
import { REINS, Sandbox } from "../support/sandbox";
import { writeCorpus } from "./corpus";
import { bytesIn, judge, medians, percentile } from "./measure";

const BYTES = Number(process.env.IMPORT_MB ?? 400) * 1e6;
const PARSE = `
const { readdirSync, readFileSync } = require("node:fs");
for (const name of readdirSync(process.argv[1], { recursive: true }))
  if (name.endsWith(".jsonl"))
    for (const line of readFileSync(process.argv[1] + "/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);`;
const TELL_MEMORY = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));`;
const POLL_MS = 50;

const sandbox = new Sandbox();
const folder = join(sandbox.config, "projects");

async function succeeding(command) {
  const result = await sandbox.spawn(command).done;
  if (result.code !== 0) throw new Error(result.stderr);
  return result;
}

function inStore(read) {
  const store = connect(sandbox.data);
  try {
    return read(store);
  } finally {
    store.$client.close();
  }
}

const totalsNow = () => inStore((store) => sessionListing(store, {}, 1).totals);

/** Starts a server on an empty store. Returns the milliseconds until it gives a list that `suffices`, and on to `next`. */
async function serving(env, suffices, next = undefined) {
  const start = performance.now();
  const server = await sandbox.serve([], env);
  const address = new URL(server.dashboard);
  address.pathname = "/api/sessions";
  while (!suffices((await (await fetch(address)).json()).listing)) await sleep(POLL_MS);
  const shownMs = performance.now() - start;
  const result = { shownMs, ...(await next?.(start)) };
  await server.stop();
  rmSync(sandbox.data, { recursive: true });
  return result;
}

async function untilListed(start) {
  while (inStore(backlogProgress)?.stage === "listing") await sleep(POLL_MS);
  return { listedMs: performance.now() - start, totals: totalsNow() };
}

try {
  const size = writeCorpus(folder, BYTES);
  const { CCUSAGE } = process.env;
  const ms = await medians(
    {
      parse: () => succeeding([process.execPath, "-e", PARSE, folder]),
      ...(CCUSAGE && { ccusage: () => succeeding([CCUSAGE, "claude", "session", "--json", "--offline"]) }),
    },
    3,
  );
  const [empty, first] = [[], []];
  for (const next of [undefined, undefined, untilListed]) {
    empty.push(await serving({ CLAUDE_CONFIG_DIR: join(sandbox.root, "none") }, () => true));
    first.push(await serving({}, ({ latest }) => latest.length > 0, next));
  }
  const [emptyMs, shownMs] = [empty, first].map((runs) =>
    percentile(
      runs.map((run) => run.shownMs),
      0.5,
    ),
  );
  const { listedMs, totals } = first.at(-1);

  const memory = sandbox.write("memory.cjs", TELL_MEMORY);
  const command = [process.execPath, "--require", memory, REINS, "import", folder, "--json"];
  const start = performance.now();
  const { stdout, stderr } = await succeeding(command);
  const importMs = performance.now() - start;
  const { again } = await medians({ again: () => succeeding(command) }, 3);
  const { files, sessions } = JSON.parse(stdout);
  const whole = totalsNow();
  if (Object.keys(whole).some((name) => Math.abs(whole[name] - totals[name]) > 1e-6))
    throw new Error(`The list had ${JSON.stringify(totals)}, and deriving gave ${JSON.stringify(whole)}.`);

  const times = { ...ms, "empty start": emptyMs, newest: shownMs, list: listedMs, everything: importMs, again };
  console.log(`${Math.round(size / 1e6)} MB, ${files} files, ${sessions} sessions`);
  console.log(
    Object.entries(times)
      .map(([name, own]) => `${name} ${Math.round(own)} ms`)
      .join(", "),
  );
  judge("Until the newest sessions show, over the server's start on an empty store", shownMs / emptyMs, 1.5);
  judge("Until the whole list has its usage and cost, over the parse", listedMs / ms.parse, 3);
  if (CCUSAGE) console.log(`     The same, over ccusage: ${(listedMs / ms.ccusage).toPrecision(3)}`);
  judge("Until everything is derived and indexed, over the parse", importMs / ms.parse, 8);
  judge("Peak memory in MB", (Number(stderr.match(/peak (\d+)\n$/)?.[1]) * 1024) / 1e6, 400);
  judge("Disk over the files' size", bytesIn(sandbox.data) / size, 0.5);
  judge("Import with nothing new, over the parse", again / ms.parse, 0.3);
} finally {
  await sandbox.dispose();
}
