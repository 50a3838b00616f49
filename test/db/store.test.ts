import { expect, test } from "vitest";
import { catchUp } from "../../db/derive";
import { loadEvidence, storeEvidence } from "../../db/evidence";
import { trim } from "../../db/prune/room";
import { listSessions, loadSession, sessionUpdate, sessionUpdateJson } from "../../db/sessions";
import { setCounter } from "../../db/store/counters";
import { openStore } from "../../db/store/open";
import { hooked, logged, SESSION, scratchStore, storeOf } from "../support/evidence";
import { say } from "../support/model";
import { seededBytes } from "../support/random";
import { Transcript } from "../support/transcript";

const { meta } = hooked(0, "Any");

test("any bytes come back as they went in, and are kept once", () => {
  const store = scratchStore();
  for (const body of [
    ...[0, 1, 511, 512, 513, 40_000, 900_000].map((size) => seededBytes(size, size)),
    Buffer.alloc(3_000_000),
  ]) {
    const id = storeEvidence(store, { meta, body });
    expect(body.equals(loadEvidence(store, id).body)).toBe(true);
    expect(storeEvidence(store, { meta, body })).toBe(id);
  }
});

test("a conversation that every request repeats takes disk in step with its length", () => {
  const store = scratchStore();
  const messages = [];
  // What comes before the conversation changes in length, so cuts at fixed places would share nothing.
  const sizeAfter = (rounds) => {
    while (messages.length < rounds) {
      messages.push(seededBytes(messages.length, 2000).toString("hex"));
      storeEvidence(store, {
        meta,
        body: Buffer.from(JSON.stringify({ changing: "#".repeat(messages.length), messages })),
      });
    }
    return store.$client.pragma("page_count", { simple: true });
  };
  const half = sizeAfter(100);
  expect(sizeAfter(200) / half).toBeLessThan(2.3);
});

test("free pages are handed back, but not while another process writes", () => {
  const store = scratchStore();
  const other = openStore(store.home).$client;
  const pragma = (name) => store.$client.pragma(name, { simple: true });
  storeEvidence(store, { meta, body: seededBytes(1, 100_000) });
  store.$client.exec("delete from chunks");
  const [free, patience] = [pragma("freelist_count"), pragma("busy_timeout")];
  other.exec("begin immediate");
  trim(store);
  expect([free > 20, pragma("freelist_count"), pragma("busy_timeout")]).toEqual([true, free, patience]);
  other.close();
  trim(store);
  expect(pragma("freelist_count")).toBe(0);
});

test("sessions are derived again from the evidence when the readers change", () => {
  const store = storeOf([logged(new Transcript().prompt("Hi").response(1, [say("Hello")]))]);
  const before = loadSession(store, SESSION);
  store.$client.exec("delete from rounds");
  setCounter(store, "derivation", -1);
  catchUp(store);
  expect(loadSession(store, SESSION)).toEqual(before);
});

test("an update holds only the rounds that changed", async () => {
  const transcript = new Transcript().prompt("Hi").response(1, [say("Hello")]);
  const store = storeOf([logged(transcript)]);
  const { revision } = sessionUpdate(store, SESSION);
  transcript.rows.length = 0;
  storeEvidence(store, logged(transcript.prompt("More", { uuid: "p2" }).response(2, [say("Yes")], { uuid: "r2" })));
  catchUp(store);
  expect(sessionUpdate(store, SESSION, revision)).toMatchObject({
    order: ["req_1", "req_2"],
    changed: [{ id: "req_2" }],
  });
  for (const since of [0, revision, revision + 9])
    expect(JSON.parse(await sessionUpdateJson(store, SESSION, since))).toEqual(sessionUpdate(store, SESSION, since));
});

test.for([1, -1])("a request copied into a fork counts once, whichever is read first (%i)", (direction) => {
  const parent = new Transcript("parent").prompt("Hi").response(1, [say("Hello")]);
  const fork = new Transcript("fork")
    .prompt("Hi")
    .response(1, [say("Hello")])
    .prompt("More")
    .response(2, [say("Yes")]);
  const store = scratchStore();
  for (const transcript of direction === 1 ? [parent, fork] : [fork, parent]) {
    storeEvidence(store, logged(transcript));
    catchUp(store);
  }
  expect(listSessions(store).map(({ id, usage }) => [id, usage.output, usage.cacheRead])).toEqual([
    ["fork", 20, 1000],
    ["parent", 20, 0],
  ]);
});
