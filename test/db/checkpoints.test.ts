import { expect, test, vi } from "vitest";
import { catchUp, followSteps } from "../../db/derive";
import { needsDeriving } from "../../db/derive/outstanding";
import { storeEvidence } from "../../db/evidence";
import { loadSession } from "../../db/sessions";
import { openStore } from "../../db/store/open";
import { asLive, assembleStale, followBoth, storedOf, wasResumed } from "../support/by-turn";
import { hooked, logged, SESSION, scratchStore, storeOf } from "../support/evidence";
import { growingSession } from "../support/growing-session";
import { say, use } from "../support/model";
import { seededBytes, shuffled } from "../support/random";
import { START, Transcript } from "../support/transcript";

const CLOSE = { first: 4, apart: 2, open: 3 };
const ALL = ["transcript", "hooks", "otel", "wire"];
const both = () => ({ byTurn: scratchStore(), whole: scratchStore() });

/** Some pieces come a little late, a few much later, and some transcript rows once more from a copy of their file. */
function disturbed(pieces, seed) {
  const bytes = seededBytes(seed, 2 * pieces.length);
  return pieces
    .flatMap((piece, index) => {
      const [fate, far] = bytes.subarray(2 * index);
      const delay = fate < 6 ? far : fate < 50 ? far % 6 : 0;
      const copy = { ...piece, meta: { ...piece.meta, path: `/copy${piece.meta.path}` } };
      const repeats = fate > 248 ? [{ piece: piece.meta.path ? copy : piece, at: index + (far % 30) }] : [];
      return [{ piece, at: index + delay }, ...repeats];
    })
    .sort((a, b) => a.at - b.at)
    .map(({ piece }) => piece);
}

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 1) }, (_, seed) => seed);
const CASES = [["transcript"], ["hooks"], ["otel"], ["wire"], ["transcript", "hooks"], ALL].flatMap((channels, index) =>
  SEEDS.map((seed) => [channels.join(" and "), 10 * seed + index, channels]),
);

test.for(CASES)("by turn equals whole after each piece, from %s (seed %i)", ([, seed, channels]) => {
  const { steps, resumed, differences } = followBoth(
    both(),
    growingSession(seed, 36, channels),
    CLOSE,
    channels.length,
  );
  expect(differences).toEqual([]);
  expect(resumed).toBeGreaterThan(steps / 4);
});

test.for(CASES)("and so with late and repeated evidence, from %s (seed %i)", ([, seed, channels]) => {
  const pieces = disturbed(growingSession(seed + 100, 36, channels), seed);
  const { resumed, differences } = followBoth(both(), pieces, CLOSE, channels.length);
  expect(differences).toEqual([]);
  expect(resumed).toBeGreaterThan(0);
});

test.for(SEEDS)("in any order, and whichever process goes on, it ends as from scratch (seed %i)", (seed) => {
  const pieces = growingSession(seed, 24, ALL);
  const stretches = Array.from({ length: 6 }, (_, part) =>
    pieces.filter((_, at) => Math.floor((6 * at) / pieces.length) === part),
  );
  const arrivals = shuffled(stretches, seed).flatMap((own, part) => (part % 2 ? shuffled(own, seed) : own));
  const store = scratchStore();
  const other = openStore(store.home);
  for (const [index, byte] of seededBytes(seed, arrivals.length).entries()) {
    storeEvidence(store, arrivals[index]);
    if (byte < 12) catchUp(other);
    else assembleStale(byte < 80 ? other : store, CLOSE);
  }
  other.$client.close();
  const fromScratch = storeOf(arrivals);
  expect(storedOf(store, SESSION)).toEqual(storedOf(fromScratch, SESSION));
  catchUp(store);
  expect(loadSession(store, SESSION)).toEqual(loadSession(fromScratch, SESSION));
});

test.for([
  ["a server", "npm run dev", false],
  ["a check", "npm test", true],
])("asking about %s in the background goes back to its start only if that changes", ([, command, goesBack]) => {
  const log = new Transcript().prompt("Start it");
  const hook = {
    type: "hook_additional_context",
    hookEvent: "SessionStart",
    toolUseID: "SessionStart",
    content: ["Hi"],
  };
  log.attach(hook).response(1, [use("Bash", { command, run_in_background: true })]);
  log.result("toolu_1_0", "Command running in background with ID: b1");
  for (let round = 2; round < 20; round++)
    log.response(round, [use("Read", { file_path: `/work/shop/${round}.ts` })]).result(`toolu_${round}_0`, "Text");
  log.attach(hook).response(20, [use("BashOutput", { bash_id: "b1" })]);
  log.result("toolu_20_0", "<status>failed</status>\n<exit_code>1</exit_code>\n1 failed");
  const [stores, pieces] = [both(), asLive([logged(log)])];
  followBoth(stores, pieces.slice(0, -3), CLOSE, 10);
  const { resumed, differences } = followBoth(stores, pieces.slice(-3), CLOSE);
  expect([differences, resumed < 3]).toEqual([[], goesBack]);
  expect(loadSession(stores.byTurn, SESSION).rounds[0].toolCalls[0].check).toBe(goesBack ? "failed" : undefined);
});

test.for([false, true])("a request may build on rows that were written long after their date (%s)", (isUnsound) => {
  const log = new Transcript().prompt("Read all the files");
  for (let round = 1; round <= 16; round++)
    log.response(round, [use("Read", { file_path: `/work/shop/${round}.ts` })]).result(`toolu_${round}_0`, "Text");
  const [dated, fork] = [log.rows.map(({ timestamp }) => Date.parse(timestamp)), log.last];
  log.prompt("A side branch. ".repeat(50));
  log.last = fork;
  for (const at of isUnsound ? [START - 3_600_000, ...dated] : dated)
    log.add({ type: "progress", timestamp: new Date(at).toISOString() });
  log.prompt("Go on").response(17, [use("Read", { file_path: "/work/shop/17.ts" })]);
  const [stores, pieces] = [both(), asLive([logged(log)])];
  const { differences } = followBoth(stores, pieces, CLOSE, pieces.length);
  expect([differences, wasResumed(stores.byTurn, SESSION)]).toEqual([[], true]);
});

/** One turn of reads, all but the last few of which the store has followed. */
function followed(rounds, more = (log) => log) {
  vi.spyOn(Date, "now").mockReturnValue(START + rounds * 2000);
  const log = new Transcript().prompt("Read all the files");
  for (let round = 1; round <= rounds; round++)
    log
      .response(round, [use("Read", { file_path: `/work/shop/${round}.ts` })])
      .result(`toolu_${round}_0`, `Text ${round}`);
  const start = log.rows.length;
  const rows = asLive([logged(more(log))]);
  const store = scratchStore();
  const follow = (...pieces) => {
    for (const piece of pieces) storeEvidence(store, piece);
    Array.from(followSteps(store));
  };
  follow(
    hooked(0, "PreToolUse", { tool_name: "Read", tool_use_id: "toolu_1_0", tool_input: {}, prompt_id: undefined }),
  );
  for (let at = 0; at < start; at += 10) follow(...rows.slice(at, Math.min(start, at + 10)));
  return { store, follow, rest: rows.slice(start) };
}

const checkpointsIn = (store) => store.$client.prepare("select position from checkpoints order by 1").pluck().all();

test("a very long turn has checkpoints, and late evidence goes back only to the one before its place", () => {
  const { store, follow } = followed(300);
  const before = checkpointsIn(store);
  expect(before.at(-1)).toBeGreaterThan(270);
  expect(before.length).toBeLessThan(12);
  catchUp(store);
  follow(
    hooked(2 * 200, "PreToolUse", {
      tool_name: "Read",
      tool_use_id: "toolu_200_0",
      tool_input: {},
      prompt_id: undefined,
    }),
  );
  expect(wasResumed(store, SESSION)).toBe(true);
  expect(checkpointsIn(store)).toContain(before.findLast((position) => position < 199));
  expect(loadSession(store, SESSION).rounds[199].channels).toContain("hooks");
});

test("a loop in a long session is raised by the round that makes it one", () => {
  const { store, follow, rest } = followed(100, (log) => {
    for (const round of [101, 102, 103])
      log.response(round, [use("Bash", { command: "make" })]).result(`toolu_${round}_0`, "No rule", { isError: true });
    return log;
  });
  catchUp(store);
  for (const row of rest.slice(0, -1)) follow(row);
  expect([wasResumed(store, SESSION), loadSession(store, SESSION).alerts]).toEqual([true, []]);
  follow(rest.at(-1));
  expect(loadSession(store, SESSION).alerts).toMatchObject([{ kind: "same-call", round: "req_103" }]);
});

test("notes wait for a review, which a command or a minute's silence brings on", () => {
  const { store, follow, rest } = followed(100, (log) => {
    for (const round of [101, 102, 103, 104, 105])
      log
        .response(round, [
          use("Edit", { file_path: "/work/shop/a.ts", old_string: `a${round}`, new_string: `b${round}` }),
        ])
        .result(`toolu_${round}_0`, "Updated");
    return log;
  });
  catchUp(store);
  follow(...rest);
  expect(loadSession(store, SESSION)).toMatchObject({ counts: { rounds: 105 }, outcome: { files: 1 }, alerts: [] });
  expect(needsDeriving(store)).toBe(true);
  vi.spyOn(Date, "now").mockReturnValue(START + 300_000);
  follow();
  expect(loadSession(store, SESSION).alerts).toMatchObject([{ kind: "edit-count" }]);
  expect(needsDeriving(store)).toBe(false);
});

test("a pause in a very long session brings on a review only where an alert may be waiting", () => {
  const starts = [];
  const { store, follow, rest } = followed(600, (log) => {
    const turn = (prompt) => starts.push(log.rows.length) && log.prompt(prompt);
    let round = 600;
    const call = (tool, input, ...result) =>
      log.response(++round, [use(tool, input)]).result(`toolu_${round}_0`, ...result);
    const edit = (before, after) =>
      call("Edit", { file_path: "/work/shop/a.ts", old_string: before, new_string: after }, "Updated");
    const remind = () =>
      log.attach({
        type: "hook_additional_context",
        hookEvent: "UserPromptSubmit",
        content: ["Be brief. ".repeat(600)],
      });
    // The first record of each kind has the whole session assembled.
    turn("Have one more look");
    remind();
    call("Bash", { command: "ls b" }, "Exit code 1\nNo such file", { isError: true });
    log.response(++round, [say("Read them all.")]);
    turn("Please rename each of the five variables");
    remind();
    for (const name of "abcde") edit(name, `${name}2`);
    turn("Now see to it that the tests pass");
    remind();
    call("Bash", { command: "npm test" }, "Exit code 1\n1 failed", { isError: true });
    for (let file = 0; file < 40; file++) call("Read", { file_path: `/work/shop/b${file}.ts` }, `More ${file}`);
    log.response(++round, [say("All tests pass.")]);
    turn("Tell me how long that took you");
    remind();
    log.response(++round, [say("A minute.")]);
    turn("Stop at a breakpoint in the handler");
    edit("run();", "debugger;\nrun();");
    log.response(++round, [say("It is there.")]);
    turn("Take that breakpoint out of the file");
    edit("debugger;\nrun();", "run();");
    return log;
  });
  const alerts = () => loadSession(store, SESSION).alerts.map(({ kind, level }) => `${kind} ${level}`);
  const pause = (seconds) => {
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + seconds * 1000);
    follow();
    return alerts();
  };
  const takeTurn = (index) => {
    const own = rest.slice(starts[index] - starts[0], starts[index + 1] ? starts[index + 1] - starts[0] : undefined);
    for (let at = 0; at < own.length; at += 4) follow(...own.slice(at, at + 4));
  };
  takeTurn(0);
  catchUp(store);
  takeTurn(1);
  expect([pause(61), needsDeriving(store)]).toEqual([[], true]);
  expect([pause(61), needsDeriving(store)]).toEqual([["edit-count note"], false]);
  takeTurn(2);
  expect(alerts()).not.toContain("unproven-success alert");
  expect(pause(61)).toContain("unproven-success alert");
  takeTurn(3);
  expect(alerts()).not.toContain("repeated-injection alert");
  expect(pause(61)).toContain("repeated-injection alert");
  takeTurn(4);
  expect(alerts()).toContain("leftover-debugger alert");
  takeTurn(5);
  expect(pause(61)).toContain("leftover-debugger note");
});
