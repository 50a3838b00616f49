// `reins why --json` over a plain parse of the transcripts, and its memory in one very long session.
// GIT_HISTORY lists the folders of transcripts that are multiplied.

import { appendFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { use } from "../support/model";
import { REINS, Sandbox } from "../support/sandbox";
import { Transcript } from "../support/transcript";
import { realTranscripts, writeCopy } from "./corpus";
import { judge, medians, prose } from "./measure";

const [HISTORY_BYTES, SESSION_BYTES] = [process.env.IMPORT_MB ?? 400, process.env.SESSION_MB ?? 500].map(
  (megabytes) => Number(megabytes) * 1e6,
);
/** In the results of one project's failed commands, and in another's instructions. */
const PHRASES = ["unrecognized subcommand", "primary distribution package"];
const PARSE = `
const { readdirSync, readFileSync } = require("node:fs");
for (const name of readdirSync(process.argv[1], { recursive: true }))
  if (name.endsWith(".jsonl"))
    for (const line of readFileSync(process.argv[1] + "/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);`;
const TELL_MEMORY = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));`;

async function inHistory(sandbox, sources) {
  const folder = join(sandbox.root, "transcripts");
  const transcripts = sources.flatMap((source) => realTranscripts(source));
  let size = 0;
  for (let copy = 1; size < HISTORY_BYTES; copy++)
    for (const transcript of transcripts) size += writeCopy(folder, transcript, copy);
  const { sessions } = await sandbox.json("import", folder);
  for (const phrase of PHRASES) {
    const found = await sandbox.json("why", phrase);
    const ms = await medians(
      {
        parse: () => sandbox.spawn([process.execPath, "-e", PARSE, folder]).done,
        why: () => sandbox.reins(["why", phrase, "--json"]),
      },
      3,
    );
    console.log(
      `"${phrase}" is in ${found.sessions.length} of ${sessions} sessions, ${Math.round(size / 1e6)} MB: parse ${Math.round(ms.parse)} ms, why ${Math.round(ms.why)} ms`,
    );
    judge("Sessions for each that has the phrase", sessions / found.sessions.length, 5);
    judge("why --json over parse", ms.why / ms.parse, 0.5);
  }
}

/** It is never compacted, so its last request holds every result. Returns its rounds. */
function writeLongSession(path) {
  const log = new Transcript("long").prompt("Read it all");
  let [rounds, written] = [0, 0];
  for (let size = 0; size < SESSION_BYTES; ) {
    const content = `${prose(++rounds, 4800)}\n${rounds % 100 === 0 ? "no such target" : "all is well"}`;
    log.response(rounds, [use("Read", { file_path: `/work/shop/${rounds}.ts` })]).result(`toolu_${rounds}_0`, content);
    log.rows.at(-1).toolUseResult = { type: "text", file: { content } };
    // Rows are named by their place, so those that are written leave gaps.
    const lines = log.rows
      .slice(written)
      .map((row) => `${JSON.stringify(row)}\n`)
      .join("");
    written = log.rows.fill(undefined, written).length;
    appendFileSync(path, lines);
    size += lines.length;
  }
  return rounds;
}

async function inLongSession(sandbox) {
  const path = sandbox.write("long.jsonl", "");
  const rounds = writeLongSession(path);
  await sandbox.json("import", path);
  const command = [process.execPath, "--require", sandbox.write("memory.cjs", TELL_MEMORY), REINS, "why", "--json"];
  for (const phrase of ["no such target", "all is well"]) {
    const start = performance.now();
    const { code, stdout, stderr } = await sandbox.spawn([...command, phrase]).done;
    if (code !== 0) throw new Error(stderr);
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    console.log(`"${phrase}" is in ${JSON.parse(stdout).hits.length} of ${rounds} rounds: ${seconds} s`);
    judge("Peak memory in MB", (Number(stderr.match(/peak (\d+)\n$/)?.[1]) * 1024) / 1e6, 600);
  }
}

const sources = process.env.GIT_HISTORY?.split(delimiter);
if (!sources) console.log("Skipped the time: name some folders of transcripts in GIT_HISTORY.");
for (const measure of [...(sources ? [inHistory] : []), inLongSession]) {
  const sandbox = new Sandbox();
  try {
    await measure(sandbox, sources);
  } finally {
    await sandbox.dispose();
  }
}
