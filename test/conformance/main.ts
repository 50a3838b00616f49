// npm run conformance -- FOLDER [PASS…]

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CHANNELS } from "../../core/vocabulary";
import { Sandbox } from "../support/sandbox";
import { checkAlerts } from "./alerts";
import { loadCaptures, sessionOf } from "./captures";
import { checkCapture, sameMessages, Tally, timeless } from "./checks";
import { play } from "./play";
import { checkRealTranscripts } from "./real";
import { checkWithSettings } from "./settings";
import { checkSources } from "./sources";

const PASSES = {
  all: { channels: CHANNELS },
  shuffled: { channels: CHANNELS, seed: process.env.SEED ?? "1" },
  ...Object.fromEntries(CHANNELS.map((channel) => [channel, { channels: [channel] }])),
};

const [given, ...only] = process.argv.slice(2);
const captureFolder = join(resolve(given ?? "."), "captures", "claude-code");
if (!given || !existsSync(captureFolder)) {
  console.error(
    `Usage: npm run conformance -- FOLDER [${[...Object.keys(PASSES), "settings", "real", "alerts"].join("|")}]…\nFOLDER holds captures/claude-code and real/.`,
  );
  process.exit(2);
}

async function inPairs(items, work) {
  const queue = [...items];
  const drain = async () => {
    while (queue.length > 0) await work(queue.shift());
  };
  await Promise.all([drain(), drain()]);
}

async function checkContexts(sandbox, pass, capture, sessions, tally) {
  const rounds = sessions.flatMap((session) => session.rounds);
  await inPairs(capture.wire, async ({ request, response }) => {
    const id = response.headers["request-id"];
    const label = `${capture.name} ${id}`;
    if (pass === "all" || pass === "shuffled") {
      const { bytes } = await sandbox.reins(["context", id, "--raw"]);
      tally.require("exact bytes", bytes.equals(Buffer.from(request.body)), label);
    }
    const round = rounds.find((round) => round.id === id);
    if (!round || !["all", "wire", "transcript"].includes(pass)) return;
    const { fidelity, messages, pieces } = await sandbox.json("context", id);
    const characters = (test) => pieces.filter(test).reduce((total, { text }) => total + text.length, 0);
    tally.share(
      "text of unknown source",
      characters(({ source }) => source.kind === "unknown"),
      characters(Boolean),
    );
    tally.share(
      "text with a reported source",
      characters(({ certainty }) => certainty === "reported"),
      characters(Boolean),
    );
    if (pass === "transcript")
      tally.require(
        "rebuilt as on the wire",
        round.fidelity === "verified" && fidelity === "verified" && sameMessages(messages, request.body),
        label,
      );
  });
}

const scratch = new Sandbox();
const bodyFolder = join(scratch.root, "bodies");
const captures = loadCaptures(captureFolder, bodyFolder);
const inOrder = new Map();
const tallies = new Map();

for (const [pass, { channels, seed }] of Object.entries(PASSES)) {
  if (only.length > 0 && !only.includes(pass)) continue;
  console.error(`Playing ${captures.length} captures: ${pass}`);
  const tally = new Tally();
  const sandbox = new Sandbox();
  tally.faults.push(...(await play(sandbox, captures, { channels, seed, bodyFolder })));
  const listed = new Set((await sandbox.json("sessions")).map(({ id }) => id));
  for (const capture of captures) {
    const ids = [
      ...new Set([...capture.wire.map(sessionOf), ...capture.hooks.map(({ payload }) => payload.session_id)]),
    ].filter((id) => listed.has(id));
    const sessions = await Promise.all(ids.map((id) => sandbox.json("show", id)));
    checkCapture(capture, sessions, channels, tally);
    await checkContexts(sandbox, pass, capture, sessions, tally);
    for (const session of sessions) {
      if (pass === "all") inOrder.set(session.id, timeless(session));
      if (pass !== "shuffled" || inOrder.size === 0) continue;
      const [expected, got] = [inOrder.get(session.id), timeless(session)];
      const differing = Object.keys(got).filter((key) => !isDeepStrictEqual(got[key], expected[key]));
      tally.require(
        "same as in order",
        differing.length === 0,
        `${capture.name} ${session.id} differs in ${differing}`,
      );
    }
  }
  if (["all", "wire", "transcript"].includes(pass)) await checkSources(captureFolder, channels, tally);
  const [unknown = 0, text = 1] = tally.shares.get("text of unknown source") ?? [];
  if (unknown / text >= 0.01) tally.faults.push("1% or more of the text has no source");
  tallies.set(pass, tally);
  if (process.env.KEEP) console.error(`  kept in ${sandbox.data}`);
  else await sandbox.dispose();
}
await scratch.dispose();

if (only.length === 0 || only.includes("settings")) {
  tallies.set("settings", new Tally());
  await inPairs(captures, ({ name }) => checkWithSettings(join(captureFolder, name), tallies.get("settings")));
}

if (only.length === 0 || only.includes("real")) {
  tallies.set("real", new Tally());
  await checkRealTranscripts(join(resolve(given), "real"), tallies.get("real"));
}

if (only.length === 0 || only.includes("alerts")) {
  tallies.set("alerts", new Tally());
  await checkAlerts(resolve(given), tallies.get("alerts"));
}

const table = {};
for (const [pass, { figures, shares }] of tallies) {
  for (const [name, [right, all]] of figures) table[name] = { ...table[name], [pass]: `${right}/${all}` };
  for (const [name, [part, all]] of shares)
    table[name] = { ...table[name], [pass]: `${((100 * part) / all).toFixed(1)}%` };
}
console.table(table);
for (const [pass, { misses }] of tallies)
  if (only.includes(pass)) for (const miss of misses) console.log(`Not shown by ${pass}: ${miss}`);
const faults = [...tallies].flatMap(([pass, tally]) => tally.faults.map((fault) => `[${pass}] ${fault}`));
console.log(faults.length === 0 ? "Conformance passed." : faults.join("\n"));
process.exitCode = faults.length === 0 ? 0 : 1;
