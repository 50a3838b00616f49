// Strands, LangGraph and other agents that send OpenTelemetry: each channel alone, together, and shuffled.

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { looseTraces, traceWaterfall } from "../../db/queries/traces";
import { problems } from "../../db/schema";
import { listSessions, loadSession } from "../../db/sessions";
import { loadContexts } from "../../db/sessions/contexts";
import { openStore } from "../../db/store/open";
import { shuffled } from "../support/random";
import { otlpEvidence } from "../support/spans";
import { loadOtelCapture } from "./otel-captures";

const USAGE = { input: 1800, output: 160, cacheRead: 3200, cacheWrite: 0 };
/** Of a record that has no count of cached tokens. */
const UNCACHED = { ...USAGE, input: 5000, cacheRead: 0 };
const HOUR_MS = 3_600_000;

async function withStore(label, evidence, tally, check) {
  const home = mkdtempSync(join(tmpdir(), "reins-test-"));
  const store = openStore(home);
  const same = (name, got, expected) =>
    tally.require(name, isDeepStrictEqual(got, expected), `${label}: ${JSON.stringify(got)}`);
  for (const item of evidence) storeEvidence(store, item);
  catchUp(store);
  same("no problems", store.select().from(problems).all(), []);
  check(
    store,
    listSessions(store).map(({ id }) => loadSession(store, id)),
    same,
  );
  store.$client.close();
  rmSync(home, { recursive: true });
  await setImmediate();
}

/** The kinds of source of a planted text, round by round. */
function sourcesOf(store, { id, rounds }, mark) {
  const contexts = loadContexts(store, id);
  return rounds.map((round) => contexts.of(round).pieces.find(({ text }) => text.includes(mark))?.source.kind ?? "");
}

/** Every capture is of the same two turns: a call that runs, one that is refused, an answer, and another. */
function checkShop(store, sessions, same, { harness, name, pass }) {
  same("one session", sessions.length, 1);
  const [session] = sessions;
  if (!session) return;
  const { rounds, turns } = session;
  const isKnown = harness === "strands" || pass !== "wire";
  same("harness", session.harness, isKnown ? harness : "unknown");
  same(
    "turns",
    turns.map(({ id }) => rounds.filter(({ turn }) => turn === id).length),
    [3, 1],
  );
  same(
    "channels",
    rounds.map(({ channels }) => channels.join()),
    Array(4).fill(/^(wire|otel)$/.test(pass) ? pass : "wire,otel"),
  );
  same("usage", session.usage, name === "openllmetry" && pass === "otel" ? UNCACHED : USAGE);
  same(
    "calls and deciders",
    rounds.flatMap(({ toolCalls }) =>
      toolCalls.map(({ target, outcome, decision }) => `${target} ${outcome} ${decision.by}`),
    ),
    ["cat cart.js ran unknown", `cat secrets.txt ${isKnown ? "denied rule" : "ran unknown"}`],
  );
  same(
    "ends",
    rounds.map(({ end }) => end?.by),
    [undefined, undefined, "model", "model"],
  );
  same("planted texts", sourcesOf(store, session, "MARK-DENY"), ["", "", "tool_result", "tool_result"]);
  const agents = harness === "strands" ? ["instructions", "", "", "instructions"] : Array(4).fill("system_prompt");
  same("planted texts", sourcesOf(store, session, "MARK-AGENTS"), agents);
  if (harness === "strands")
    same("planted texts", sourcesOf(store, session, "MARK-SYSTEM"), Array(4).fill("system_prompt"));
  if (name !== "openinference" || !isKnown) return;
  same("session id", session.id, "thread-42");
  same(
    "steps by rule",
    rounds.map(({ marks }) => marks.filter(({ start }) => start?.by === "rule").length),
    [3, 3, 1, 1],
  );
}

async function checkCapture(folder, harness, name, tally) {
  const { wire, traces, spans } = loadOtelCapture(folder);
  const passes = {
    wire,
    otel: traces,
    all: [...wire, ...traces],
    shuffled: shuffled([...wire, ...spans(), ...traces], process.env.SEED ?? "1"),
    skewed: [...traces, ...loadOtelCapture(folder, -HOUR_MS).wire],
  };
  let inOrder = "";
  for (const [pass, evidence] of Object.entries(passes))
    await withStore(`${harness}/${name} ${pass}`, evidence, tally, (store, sessions, same) => {
      checkShop(store, sessions, same, { harness, name, pass });
      const replay = JSON.stringify(sessions, (key, value) => (key === "ref" || key === "refs" ? undefined : value));
      if (pass === "all") inOrder = replay;
      if (pass === "shuffled") same("same as in order", replay === inOrder, true);
    });
}

/** These have no harness of their own, so no decider is known. */
async function checkUnknown(folder, [kinds, usage], tally) {
  const { wire, traces, logs } = loadOtelCapture(folder);
  await withStore(folder, [...wire, ...logs, ...traces], tally, (_store, sessions, same) => {
    const rounds = sessions.flatMap((session) => session.rounds);
    same(
      "one session",
      sessions.map(({ harness, turns }) => [harness, turns.length]),
      [["unknown", 1]],
    );
    same(
      "kinds",
      rounds.map(({ kind }) => kind),
      kinds,
    );
    same("usage", sessions[0]?.usage, usage);
    const deciders = new Set(rounds.flatMap(({ toolCalls }) => toolCalls.map(({ decision }) => decision.by)));
    same("calls and deciders", [...deciders], ["unknown"]);
  });
}

async function checkExamples(folder, tally) {
  const signals = { trace: "traces", logs: "logs", events: "logs", metrics: "metrics" };
  const evidence = Object.entries(signals).map(([name, signal]) =>
    otlpEvidence(signal, JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"))),
  );
  await withStore("otlp-examples", evidence, tally, (store, sessions, same) => {
    same("noise is no session", sessions, []);
    same(
      "waterfall",
      looseTraces(store, 10).map(({ trace }) => traceWaterfall(store, trace).map(({ ms }) => ms)),
      [[1000]],
    );
  });
}

export async function checkOtelAgents(shared, tally) {
  const captures = join(shared, "captures");
  for (const harness of ["strands", "langgraph"])
    for (const name of readdirSync(join(captures, harness)))
      await checkCapture(join(captures, harness, name), harness, name, tally);
  await checkUnknown(join(captures, "gemini-cli"), [Array(4).fill("main"), UNCACHED], tally);
  await checkUnknown(join(captures, "opencode"), [["auxiliary", "main", "main", "main"], USAGE], tally);
  await checkExamples(join(shared, "real", "otlp-examples"), tally);
}
