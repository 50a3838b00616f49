// Importing 400 MB of transcripts, as a ratio to reading and parsing them.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { REINS, Sandbox } from "../support/sandbox";
import { writeCorpus } from "./corpus";
import { bytesIn, judge, medians } from "./measure";

const BYTES = Number(process.env.IMPORT_MB ?? 400) * 1e6;
const PARSE = `
const { readdirSync, readFileSync } = require("node:fs");
for (const name of readdirSync(process.argv[1], { recursive: true }))
  if (name.endsWith(".jsonl"))
    for (const line of readFileSync(process.argv[1] + "/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);`;
const TELL_MEMORY = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));`;

function hasSessions(path) {
  if (!existsSync(path)) return false;
  const database = new Database(path, { readonly: true });
  try {
    return database.prepare("select 1 from sessions").get() !== undefined;
  } catch {
    return false;
  } finally {
    database.close();
  }
}

const sandbox = new Sandbox();
try {
  const folder = join(sandbox.root, "transcripts");
  const size = writeCorpus(folder, BYTES);
  const parse = () => sandbox.spawn([process.execPath, "-e", PARSE, folder]).done;
  const command = [
    process.execPath,
    "--require",
    sandbox.write("memory.cjs", TELL_MEMORY),
    REINS,
    "import",
    folder,
    "--json",
  ];
  const start = performance.now();
  const { child, done } = sandbox.spawn(command);
  while (child.exitCode === null && !hasSessions(join(sandbox.data, "reins.db"))) await sleep(100);
  const visibleMs = performance.now() - start;
  const { code, stdout, stderr } = await done;
  const importMs = performance.now() - start;
  if (code !== 0) throw new Error(stderr);
  const ms = await medians({ parse, again: () => sandbox.spawn(command).done }, 3);
  const { files, sessions } = JSON.parse(stdout);
  console.log(
    `${Math.round(size / 1e6)} MB, ${files} files, ${sessions} sessions: parse ${Math.round(ms.parse)} ms, import ${Math.round(importMs)} ms, again ${Math.round(ms.again)} ms`,
  );
  judge("Import over parse", importMs / ms.parse, 10);
  judge("Disk over the files' size", bytesIn(sandbox.data) / size, 0.5);
  judge("Peak memory in MB", (Number(stderr.match(/peak (\d+)\n$/)?.[1]) * 1024) / 1e6, 500);
  judge("Seconds until the newest sessions show", visibleMs / 1000, 3);
  judge("Import with nothing new, over parse", ms.again / ms.parse, 0.3);
} finally {
  await sandbox.dispose();
}
