import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scanAndKeep } from "../../collector/actions/health";
import { topFindings } from "../../collector/actions/health/top-findings";
import { pruneChoice } from "../../collector/actions/prune";
import { findFiles } from "../../collector/transcripts/find";
import { storeSteps } from "../../collector/transcripts/import-files";
import { headlineOf } from "../../core/analysis/health/report";
import { backlogSteps, catchUp, deriveSteps } from "../../db/derive";
import { askFor, backlogProgress, takeNext } from "../../db/derive/backlog";
import { listSteps } from "../../db/derive/list-sessions";
import { needsIndexing } from "../../db/derive/outstanding";
import { storeEvidence } from "../../db/evidence";
import { choose } from "../../db/prune/choose";
import { isProjectWaiting } from "../../db/queries/readiness";
import { loadStartPage } from "../../db/queries/start-page";
import { sessionsPrompted } from "../../db/search/prompts";
import { listSessions, loadSession, loadSummary } from "../../db/sessions";
import { keepScan, latestScan, scoresOf } from "../../db/sessions/scans";
import { hooked, logged, scratchStore } from "../support/evidence";
import { say, use } from "../support/model";
import { START, Transcript } from "../support/transcript";

const HOUR = 3_600_000;
const begun = (id, hour, common = {}) => new Transcript(id, common, START + hour * HOUR);
const task = (id, hour, common = {}) =>
  begun(id, hour, common)
    .prompt(`Work on ${id}`)
    .response(hour + 1, [say("Looking."), use("Bash", { command: "ls" }, `${id}-ls`)])
    .result(`${id}-ls`, "a b");
const copyOf = (original, id, hour, fields = {}) => {
  const copy = begun(id, hour);
  copy.rows = original.rows.map((row) => ({ ...row, sessionId: id, ...fields }));
  copy.last = original.last;
  return copy;
};

/** By file, the newest first. */
function history() {
  const parent = task("parent", 1);
  const fork = copyOf(parent, "fork", 9, { forkedFrom: { sessionId: "parent" } });
  const first = task("first", 2);
  const resumed = copyOf(first, "resumed", 8)
    .prompt("Go on with it")
    .response(80, [say("Done.")]);
  // An old client begins the new file with the earlier session's rows as they were.
  const carried = begun("carried", 7)
    .prompt("Carry on")
    .response(70, [say("Done.")]);
  const lead = begun("lead", 3)
    .response(30, [use("Task", { description: "Search the code", prompt: "Find the cart" }, "spawn")])
    .result("spawn", "Found", { toolUseResult: { agentId: "one" } });
  const agent = (agentId, round) =>
    begun("lead", 3, { agentId, isSidechain: true })
      .prompt("Find the cart")
      .response(round, [say("Found")]);
  const nested = agent("gone", 33).rows.map((message) => ({ type: "agent_progress", agentId: "gone", message }));
  for (const data of nested) lead.add({ type: "progress", parentToolUseID: "other", data });
  const named = task("named", 4);
  const stdout = JSON.stringify({ hookSpecificOutput: { updatedInput: { command: "ls -a" } } });
  named.attach({
    type: "hook_success",
    hookEvent: "PreToolUse",
    hookName: "PreToolUse:Bash",
    toolUseID: "named-ls",
    stdout,
  });
  named.rows.push({ type: "summary", summary: "A title from the client", leafUuid: named.last });
  const unlisted = (id, hour) =>
    begun(id, hour)
      .prompt("Try it")
      .response(hour * 10, [say("Hi")], { model: "acme-9" });
  const teacher = unlisted("teacher", 5);
  const spent = { inputTokens: 10, outputTokens: 20, cacheReadInputTokens: 49_000, cacheCreationInputTokens: 100 };
  teacher.rows.push({ type: "cost-state", sessionId: "teacher", modelUsage: { "acme-9": { ...spent, costUSD: 0.5 } } });
  return {
    "fork.jsonl": fork.prompt("Try another way").response(90, [say("Done.")]),
    "resumed.jsonl": resumed,
    "carried.jsonl": `${named}${carried}`,
    "borrower.jsonl": unlisted("borrower", 6),
    "teacher.jsonl": teacher,
    "named.jsonl": named,
    "lead.jsonl": lead,
    "lead/subagents/agent-one.jsonl": agent("one", 31),
    "first.jsonl": first,
    "agent-two.jsonl": agent("two", 32),
    "parent.jsonl": parent,
    "opened.jsonl": begun("opened", 0).prompt("<command-name>/exit</command-name>"),
  };
}

function store(into, logs, worthListing) {
  const folder = join(into.home, "logs");
  for (const [age, [name, log]] of Object.entries(logs).entries()) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), String(log));
    utimesSync(join(folder, name), 9999 - age, 9999 - age);
  }
  const report = (problem) => expect.unreachable(problem);
  Array.from(storeSteps(findFiles(folder, report), { store: into, report }, worthListing));
  return into;
}

function listed(logs, into = scratchStore()) {
  store(into, logs, 0);
  for (const { stage } of backlogSteps(into)) if (stage !== "listing") break;
  return into;
}

function derived(logs, into = scratchStore()) {
  catchUp(store(into, logs, Infinity));
  return into;
}

const rowsOf = (own) =>
  listSessions(own).map(({ id, title, usage, cost, startedAt, endedAt, project, model, counts }) => {
    const { rounds, subagents, copied, unpriced, estimated, undercounted } = counts;
    const counted = { rounds, subagents, copied, unpriced, estimated, undercounted };
    return { id, title, usage, cost, startedAt, endedAt, project, model, counted };
  });
const pendingIn = (own) => listSessions(own).flatMap(({ id, pending }) => (pending ? id : []));

const [ORIGINAL, FORK] = ["b", "a"].map((digit) => `${digit.repeat(8)}-0000-4000-8000-000000000000`);
const forkedAt = new Date(START + 2 * HOUR).toISOString();
const dequeued = { type: "queue-operation", operation: "dequeue", timestamp: forkedAt, sessionId: FORK };
const tracked = { type: "file-history-snapshot", messageId: "next", snapshot: { timestamp: forkedAt } };

test.for([
  { made: "in print mode", opening: [dequeued], goesOnAt: 3 },
  { made: "in a terminal", opening: [tracked], goesOnAt: 3 },
  { made: "by a client that leaves the prompts their session", opening: [tracked], goesOnAt: 3, keepsPrompts: true },
  { made: "by a program, from an earlier turn", opening: [], goesOnAt: 1.5 },
])("a fork made $made has no mark, and takes no cost when both go on", ({ opening, goesOnAt, keepsPrompts }) => {
  const original = task(ORIGINAL, 1).response(3, [say("Two files.")]);
  const fork = copyOf(original, FORK, 2);
  if (keepsPrompts) for (const row of fork.rows) if (row.type === "user") row.sessionId = ORIGINAL;
  fork.rows.unshift(...opening);
  fork.prompt("Try another way").response(20, [say("Done.")]);
  for (const [index, hour] of [goesOnAt, 4].entries()) {
    original.clock = START + hour * HOUR;
    original.prompt("Go on").response(30 + index, [say("Done.")]);
  }
  const logs = [original, fork].map((log) => [`${log.id}.jsonl`, log]);
  for (const order of [logs, logs.toReversed()]) {
    const oneByOne = scratchStore();
    for (const log of order) derived(Object.fromEntries([log]), oneByOne);
    for (const own of [listed(Object.fromEntries(order)), derived(Object.fromEntries(order)), oneByOne])
      expect(listSessions(own).map(({ id, usage, counts }) => [id, usage.output, counts.copied])).toEqual([
        [ORIGINAL, 80, 0],
        [FORK, 20, 2],
      ]);
  }
});

test("the light pass gives the list that deriving gives, and it stays so at every step", () => {
  const whole = derived(history());
  const expected = rowsOf(whole);
  expect(expected).toMatchObject([
    { id: "fork", counted: { copied: 1 } },
    { id: "resumed", counted: { copied: 1 } },
    { id: "carried" },
    { id: "borrower", counted: { unpriced: 0 } },
    { id: "teacher", cost: 0.5 },
    { id: "named", title: "A title from the client" },
    { id: "lead", title: "Search the code", counted: { subagents: 3 } },
    { id: "first" },
    { id: "parent" },
  ]);
  const light = listed(history());
  expect([rowsOf(light), pendingIn(light).length]).toEqual([expected, 9]);
  expect(loadStartPage(light, {}, 9).overview.spending).toEqual(loadStartPage(whole, {}, 9).overview.spending);

  const order = new Set();
  for (const _step of backlogSteps(light)) {
    expect(rowsOf(light)).toEqual(expected);
    for (const { id, pending } of listSessions(light)) if (!pending) order.add(id);
  }
  expect([...order]).toEqual(expected.map(({ id }) => id));
  expect([backlogProgress(light), needsIndexing(light)]).toEqual([null, false]);
  expect(sessionsPrompted(light, "another")).toEqual(["fork"]);
  for (const { id } of expected) expect(loadSession(light, id)).toEqual(loadSession(whole, id));
});

test("many sessions are all listed before any is derived, and no page counts as if they were", async () => {
  const ids = Array.from({ length: 24 }, (_item, age) => `s${age}`);
  const own = store(scratchStore(), Object.fromEntries(ids.map((id, age) => [`${id}.jsonl`, task(id, 30 - age)])), 0);
  expect([pendingIn(own), loadStartPage(own, {}, 1).backlog]).toEqual([ids.slice(0, 20), "listing"]);
  for (const { stage } of backlogSteps(own)) if (stage !== "listing") break;
  expect(pendingIn(own)).toEqual(ids);
  expect(loadStartPage(own, {}, 1)).toMatchObject({ backlog: "deriving", overview: { unread: 24 } });
  expect(await topFindings(own)).toEqual({ projects: [], others: 0, waiting: ["/work/shop"] });
  catchUp(own);
  expect(loadStartPage(own, {}, 1)).toMatchObject({ backlog: undefined, overview: { unread: 0 } });
  expect(await topFindings(own)).toMatchObject({ projects: [{ sessions: 24 }] });
});

test("a scan before all sessions are read calls nothing fixed, and leaves no mark on later scans or the trend", () => {
  const failing = (id, hour) =>
    begun(id, hour)
      .prompt("Build it")
      .response(hour, [use("Bash", { command: "pnpm build" }, id)])
      .result(id, "Exit code 127\nbash: pnpm: command not found", { isError: true });
  const logs = Object.fromEntries([1, 2, 3, 4].map((hour) => [`s${hour}.jsonl`, failing(`s${hour}`, hour)]));
  const scan = (into) => scanAndKeep("/work/shop", into).report;
  const before = derived(logs);
  const whole = scan(before);
  expect(whole.findings.map(({ check }) => check)).toEqual(["recurring-failure"]);

  const own = listed(logs);
  const earlier = { ...latestScan(before, "/work/shop"), at: whole.at - 48 * HOUR };
  keepScan(own, earlier);
  const scores = () => scoresOf(own, "/work/shop", 0).map(({ score }) => score);
  for (const partial of [scan(own), scan(own)])
    expect(partial).toMatchObject({ isPartial: true, findings: [], mended: [], comparedWith: earlier.at });
  expect(scores()).toEqual([97]);
  catchUp(own);
  expect(scan(own)).toMatchObject({ findings: [{ status: "lasting" }], comparedWith: earlier.at });
  expect([scores(), latestScan(own, "/work/shop").isPartial]).toEqual([[97, 97], undefined]);
});

test("a project is scanned as soon as its own sessions are read, and until then only its files are", () => {
  const logs = { "new.jsonl": task("new", 9), "old.jsonl": task("old", 2, { cwd: "/work/till" }) };
  const own = listed({ ...logs, "older.jsonl": task("older", 1, { cwd: "/work/till" }) });
  const waiting = () => ["/work/shop", "/work/till"].filter((project) => isProjectWaiting(own, project));
  expect(waiting()).toHaveLength(2);
  for (const _step of backlogSteps(own)) if (pendingIn(own).length === 1) break;
  expect(waiting()).toEqual(["/work/till"]);
  const [whole, partial] = ["/work/shop", "/work/till"].map((project) => scanAndKeep(project, own).report);
  expect([whole.isPartial, whole.window.sessions]).toEqual([undefined, 1]);
  expect([partial.isPartial, partial.window, headlineOf(partial)]).toEqual([true, undefined, "Nothing found so far."]);
});

test("two threads that each list a log of one session leave it whole, as does a log that comes after it is derived", () => {
  const agent = (agentId, round) =>
    begun("lead", 1, { agentId, isSidechain: true })
      .prompt("Look")
      .response(round, [say("Found")]);
  const fillers = Array.from({ length: 20 }, (_item, age) => [`s${age}.jsonl`, task(`s${age}`, 50 - age)]);
  const logs = { ...Object.fromEntries(fillers), "lead.jsonl": task("lead", 1), "agent-a.jsonl": agent("a", 5) };
  const own = store(scratchStore(), logs, 0);
  const threads = [0, 1].map(() => listSteps(own, takeNext(own, { evenIfTaken: false })));
  const roundsOnceListed = () => {
    const steps = backlogSteps(own);
    while (backlogProgress(own)?.stage === "listing") steps.next();
    return loadSummary(own, "lead").counts.rounds;
  };
  // Each has read its own log and this one before either saves.
  store(own, { "agent-b.jsonl": agent("b", 6) }, 0);
  for (const thread of threads) for (const _step of [0, 1]) thread.next();
  for (const thread of threads) Array.from(thread);
  expect(roundsOnceListed()).toBe(3);
  catchUp(own);
  store(own, { "new.jsonl": task("new", 60), "agent-c.jsonl": agent("c", 7) }, 0);
  expect([roundsOnceListed(), pendingIn(own)]).toEqual([4, ["new"]]);
});

test("a session that is opened, or goes on, is derived whole ahead of its turn", () => {
  const own = listed(history());
  expect(loadSession(own, "parent")).toBeUndefined();
  askFor(own, "parent");
  storeEvidence(own, hooked(9 * 3600, "UserPromptSubmit", { session_id: "first", prompt: "One more thing" }));
  Array.from(deriveSteps(own));
  expect(pendingIn(own)).toHaveLength(7);
  expect(loadSession(own, "parent").counts.toolCalls).toBe(1);
  expect(loadSession(own, "first").turns.map(({ prompt }) => prompt)).toEqual(["Work on first", "One more thing"]);
});

test("excluded and pruned sessions are not listed, and one that was taken up again has only what is new", () => {
  const again = task("again", 2);
  const before = () => {
    const own = scratchStore();
    for (const log of [task("pruned", 1), again]) storeEvidence(own, logged(log));
    catchUp(own);
    pruneChoice(own, choose(own, { before: Infinity }), false);
    writeFileSync(join(own.home, "config.json"), JSON.stringify({ exclude: ["/work/private"] }));
    return own;
  };
  const [light, whole] = [before(), before()];
  again.clock = Date.now() + HOUR;
  const logs = {
    "again.jsonl": again.prompt("Start afresh").response(50, [say("Done.")]),
    "private.jsonl": task("private", 4, { cwd: "/work/private/app" }),
    "private/subagents/agent-a.jsonl": task("private", 5, { cwd: "/tmp", agentId: "a", isSidechain: true }),
    "kept.jsonl": task("kept", 3),
    "pruned.jsonl": task("pruned", 1),
  };
  expect(rowsOf(listed(logs, light))).toEqual(rowsOf(derived(logs, whole)));
  expect(rowsOf(light)).toMatchObject([{ title: "Start afresh", counted: { rounds: 1 } }, { id: "kept" }]);
});
