// npm run conformance -- FOLDER [PASS…]

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { CHANNELS } from "../../core/model/channels";
import { groupBy } from "../../core/util/collections";
import { Sandbox } from "../support/sandbox";
import { checkAlerts } from "./alerts";
import { captureNames, loadCapture, sessionOf } from "./captures";
import { checkCheckpoints } from "./checkpoints";
import { checkCapture, sameMessages, Tally, timeless } from "./checks";
import { checkCodex } from "./codex";
import { checkCosts } from "./costs";
import { checkDrift } from "./drift";
import { checkDsh } from "./dsh";
import { checkHistory, projectsIn } from "./history";
import { checkCommand, json, printed } from "./in-process";
import { checkOtelAgents } from "./otel";
import { play } from "./play";
import { checkRealTranscripts } from "./real";
import { checkBystanders, checkWithSettings } from "./settings";
import { checkSources } from "./sources";
import { checkStarters } from "./starters";
import { checkStreams } from "./streams";

const JOBS_AT_ONCE = 3;
const PASSES = {
  all: { channels: CHANNELS },
  shuffled: { channels: CHANNELS, seed: process.env.SEED ?? "1" },
  ...Object.fromEntries(CHANNELS.map((channel) => [channel, { channels: [channel] }])),
};

const [given, ...only] = process.argv.slice(2);
const captureFolder = join(resolve(given ?? "."), "captures");
if (!given || !existsSync(captureFolder)) {
  console.error(
    `Usage: npm run conformance -- FOLDER [${[...Object.keys(PASSES), "settings", "bystanders", "real", "codex", "streams", "dsh", "agents", "alerts", "drift", "history", "checkpoints"].join("|")}]…\nFOLDER holds captures/ and real/. CAPTURES is a pattern that selects among Claude Code's. HISTORY names a folder of projects, laid out by real/corpus.py.`,
  );
  process.exit(2);
}

function checkContexts(sandbox, pass, capture, sessions, tally) {
  const rounds = sessions.flatMap((session) => session.rounds);
  for (const { request, response } of capture.wire) {
    const id = response.headers["request-id"];
    const label = `${capture.name} ${id}`;
    if (pass === "all" || pass === "shuffled") {
      const bytes = printed(sandbox, ["context", id], { raw: true });
      tally.require("exact bytes", bytes.equals(Buffer.from(request.body)), label);
    }
    const round = rounds.find((round) => round.id === id);
    if (!round || !["all", "wire", "transcript"].includes(pass)) continue;
    const { fidelity, missing, messages, pieces } = json(sandbox, "context", id);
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
    // The client logs no hashes for a fork's own requests, so only what it took over can be verified.
    const isFork = sessions.some(({ threads }) =>
      threads.some((own) => own.id === round.thread && own.role === "fork"),
    );
    const isVerified = isFork
      ? /the parent's, and match its hashes/.test(missing)
      : round.fidelity === "verified" && fidelity === "verified";
    if (pass === "transcript")
      tally.require("rebuilt as on the wire", isVerified && sameMessages(messages, request.body), label);
  }
}

const scratch = new Sandbox();
const bodiesOf = (name) => join(scratch.root, dirname(name));
const names = captureNames(captureFolder).filter((name) => name.match(process.env.CAPTURES ?? ""));
const captures = names.map((name) => ({ ...loadCapture(join(captureFolder, name), bodiesOf(name)), name }));
/** The sessions that each pass made, by id. */
const made = { all: new Map(), shuffled: new Map() };

/** A scenario has the same request ids in every version's set, so each set gets a database and body files of its own. */
const sets = [...groupBy(captures, ({ name }) => dirname(name)).values()];

async function checkPass(pass, captures, tally) {
  console.error(`Playing ${captures.length} captures: ${pass}`);
  const { channels, seed } = PASSES[pass];
  const sandbox = new Sandbox();
  tally.faults.push(...(await play(sandbox, captures, { channels, seed, bodyFolder: bodiesOf(captures[0].name) })));
  const listed = new Set((await sandbox.json("sessions")).map(({ id }) => id));
  for (const [index, capture] of captures.entries()) {
    const ids = [
      ...new Set([...capture.wire.map(sessionOf), ...capture.hooks.map(({ payload }) => payload.session_id)]),
    ].filter((id) => listed.has(id));
    const sessions = ids.map((id) => json(sandbox, "show", id));
    checkCapture(capture, sessions, channels, tally);
    checkContexts(sandbox, pass, capture, sessions, tally);
    if (pass !== "hooks") checkCosts(capture, sessions, tally);
    checkStarters(sandbox, capture, sessions, channels, tally);
    for (const session of sessions) made[pass]?.set(session.id, { name: capture.name, got: timeless(session) });
    // Every capture is also read through the built command, in one way or the other.
    if (pass === "all" && sessions.length > 0)
      await checkCommand(sandbox, index % 2 ? ["show", ids[0]] : ["context", sessions[0].rounds.at(-1).id], tally);
    // The other jobs' sockets are served by this process too.
    await setImmediate();
  }
  const names = captures.map(({ name }) => name);
  if (["all", "wire", "transcript"].includes(pass)) await checkSources(captureFolder, names, channels, tally);
  const [unknown = 0, text = 1] = tally.shares.get("text of unknown source") ?? [];
  if (unknown / text >= 0.01) tally.faults.push("1% or more of the text has no source");
  if (process.env.KEEP) console.error(`  ${pass} kept in ${sandbox.data}`);
  else await sandbox.dispose();
}

function checkOrder(tally) {
  for (const [id, { name, got }] of made.shuffled) {
    const expected = made.all.get(id)?.got ?? {};
    const differing = Object.keys(got).filter((key) => !isDeepStrictEqual(got[key], expected[key]));
    tally.require("same as in order", differing.length === 0, `${name} ${id} differs in ${differing}`);
  }
}

const projects = process.env.HISTORY ? projectsIn(resolve(process.env.HISTORY)) : [];
const JOBS = {
  ...Object.fromEntries(
    Object.keys(PASSES).map((pass) => [pass, sets.map((set) => (tally) => checkPass(pass, set, tally))]),
  ),
  settings: captures.map(
    ({ name }) =>
      (tally) =>
        checkWithSettings(join(captureFolder, name), tally),
  ),
  bystanders: captures.flatMap(({ name }) =>
    CHANNELS.map((channel) => (tally) => checkBystanders(join(captureFolder, name), channel, tally)),
  ),
  real: [(tally) => checkRealTranscripts(join(resolve(given), "real"), tally)],
  codex: [
    (tally) => checkCodex(join(resolve(given), "captures", "codex"), tally),
    (tally) => checkRealTranscripts(join(resolve(given), "real"), tally, "codex"),
  ],
  streams: [(tally) => checkStreams(resolve(given), tally)],
  dsh: [(tally) => checkDsh(resolve(given), tally)],
  agents: [(tally) => checkOtelAgents(resolve(given), tally)],
  alerts: [(tally) => checkAlerts(resolve(given), tally)],
  drift: [(tally) => checkDrift(resolve(given), tally)],
  history: projects.map((project) => (tally) => checkHistory(project, tally)),
  checkpoints: projects.map((project) => (tally) => checkCheckpoints(project, tally)),
};
for (const name of ["history", "checkpoints"])
  if (projects.length === 0 && only.includes(name))
    console.error(`Skipping ${name}: HISTORY names no folder with claude/projects.`);
const chosen = Object.keys(JOBS).filter((name) => only.length === 0 || only.includes(name));
const tallies = new Map(chosen.map((name) => [name, new Tally()]));
const queue = chosen.flatMap((name) => JOBS[name].map((job) => () => job(tallies.get(name))));
await Promise.all(
  Array.from({ length: JOBS_AT_ONCE }, async () => {
    while (queue.length > 0) await queue.shift()();
  }),
);
await scratch.dispose();
if (tallies.has("all") && tallies.has("shuffled")) checkOrder(tallies.get("shuffled"));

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
