import { expect, test } from "vitest";
import { catchUp, followSteps } from "../../db/derive";
import { LONG_ROUNDS } from "../../db/derive/sketches";
import { storeEvidence } from "../../db/evidence";
import { sessionListing } from "../../db/queries/session-list";
import { loadSession } from "../../db/sessions";
import { openStore } from "../../db/store/open";
import { hooked, logged, SESSION, storeOf } from "../support/evidence";
import { say, use } from "../support/model";
import { seededBytes, shuffled } from "../support/random";
import { START, Transcript } from "../support/transcript";

const MORE = 12;

/** A long session's start, and then its evidence piece by piece: prompts, calls, failures and answers. */
function growing(seed) {
  const transcript = new Transcript().prompt("Begin");
  const pieces = [];
  let taken = 0;
  for (const [index, byte] of seededBytes(seed, LONG_ROUNDS + MORE).entries()) {
    const [round, call] = [index + 1, `call_${index}`];
    if (byte < 40) transcript.response(round, [say(`Answer ${index}`)]).prompt(`Task ${index}`);
    else {
      transcript.response(round, [use("Bash", { command: `make ${byte % 3}` }, call)]);
      transcript.result(call, `output ${byte % 2}`, { isError: byte > 200 });
    }
    if (round < LONG_ROUNDS) continue;
    const rows = transcript.rows.slice(taken).map((row) => `${JSON.stringify(row)}\n`);
    pieces.push({ meta: { ...logged(transcript).meta, firstLine: taken + 1 }, body: Buffer.from(rows.join("")) });
    taken = transcript.rows.length;
  }
  return pieces;
}

function follow(store, evidence) {
  let wasSketched = false;
  storeEvidence(store, evidence);
  Array.from(
    followSteps(store, () => {
      wasSketched = true;
    }),
  );
  return wasSketched;
}

const outline = ({ rounds, turns, counts, usage, endedAt }) => ({
  rounds: rounds.map(({ id, turn, text, toolCalls, end }) => ({ id, turn, text, toolCalls, end })),
  turns,
  counts,
  usage,
  endedAt,
});

test.for([1, 2])("a long session shows its new rounds before it is assembled again (seed %i)", (seed) => {
  const [start, ...more] = growing(seed);
  const store = storeOf([start]);
  for (const piece of more) expect(follow(store, piece)).toBe(true);
  const fromScratch = loadSession(storeOf([start, ...more]), SESSION);
  expect(outline(loadSession(store, SESSION))).toEqual(outline(fromScratch));
  catchUp(store);
  expect(loadSession(store, SESSION)).toEqual(fromScratch);
});

test.for([3, 4, 5])("sketches leave no trace, in any order and whichever process goes on (seed %i)", (seed) => {
  const [start, ...more] = growing(seed);
  const late = hooked(5, "PreToolUse", { tool_name: "Bash", tool_use_id: "call_1", tool_input: { command: "make" } });
  const arrivals = shuffled([...more, late], seed);
  const store = storeOf([start]);
  const other = openStore(store.home);
  for (const [index, byte] of seededBytes(seed, arrivals.length).entries()) {
    follow(store, arrivals[index]);
    if (byte < 80) catchUp(byte < 40 ? other : store);
  }
  catchUp(other);
  other.$client.close();
  expect(loadSession(store, SESSION)).toEqual(loadSession(storeOf([start, ...arrivals]), SESSION));
});

test("a listing has one page of the sessions that match, and the totals of them all", () => {
  const titles = ["Fix ＬＯＧＩＮ", "Éclair login 100%", "Fix cart", "éclair_recipe"];
  const store = storeOf(
    titles.map((title, index) =>
      logged(
        new Transcript(`s${index}`, { cwd: `/work/p${index % 2}` }, START + index * 60_000)
          .prompt(title)
          .response(index + 1, [say("Done")]),
      ),
    ),
  );
  const found = (query) => sessionListing(store, query, 10).latest.map(({ id }) => id);
  expect(found({ q: " login  FIX " })).toEqual(["s0"]);
  expect(found({ q: "ÉCLAIR" })).toEqual(["s3", "s1"]);
  expect(found({ q: "%" })).toEqual(["s1"]);
  expect(found({ project: "/work/p0", earliest: String(START + 60_000) })).toEqual(["s2"]);
  expect(found({ latest: String(START + 61_000) })).toEqual(["s1", "s0"]);
  expect(found({ harness: "codex" })).toEqual([]);
  expect(sessionListing(store, { q: "fix" }, 1)).toMatchObject({
    listed: 4,
    projects: ["/work/p1", "/work/p0"],
    totals: { sessions: 2, projects: 1, rounds: 2 },
    latest: [{ id: "s2" }],
  });
});
