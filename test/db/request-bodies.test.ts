import { expect, test } from "vitest";
import { pruneChoice } from "../../collector/actions/prune";
import { takeIn } from "../../collector/recorder/intake";
import { decodeTelemetry } from "../../core/protocols/otlp/decode";
import { messageHash } from "../../core/protocols/wire/anthropic-messages";
import { historyHashes } from "../../core/protocols/wire/history-hashes";
import { catchUp, indexSteps } from "../../db/derive";
import { loadEvidence, storeEvidence } from "../../db/evidence";
import { choose } from "../../db/prune/choose";
import { indexAgain } from "../../db/search";
import { writing } from "../../db/store/connection";
import { openStore } from "../../db/store/open";
import { unpack } from "../../db/store/packing";
import { exchanged, exported, scratchStore } from "../support/evidence";
import { modelMessage, say } from "../support/model";
import { seededBytes } from "../support/random";

const noise = (seed, size) => seededBytes(seed, size).toString("base64");
const marked = ({ role, content }) => ({ role, content: [{ ...say(content), cache_control: { type: "ephemeral" } }] });

/** Conversations that grow, and now and then lose their start or have a message changed. */
function* histories(seed, rounds) {
  let messages = [];
  for (let round = 0; round < rounds; round++) {
    const [size, event, place] = seededBytes(`${seed} ${round}`, 3);
    const content = `${noise(`${seed} ${round} text`, (size ** 2) >> 3)}${'"\\é'.slice(0, event % 4)}`;
    messages = [...messages, { role: round % 2 ? "assistant" : "user", content }];
    if (event < 10) messages = messages.slice(place % messages.length);
    else if (event < 30) messages = messages.with(place % messages.length, { role: "user", content: "Changed" });
    yield [...messages.slice(0, -1), marked(messages.at(-1))];
  }
}

const request = (session, round, messages) =>
  exchanged(round, `req_${session}${round}`, messages, modelMessage(round, [say("Yes")]), {
    headers: { "x-claude-code-session-id": session },
  });

function expectStored(store, stored) {
  const other = openStore(store.home);
  for (const reader of [store, other])
    for (const [id, { meta, body }] of stored) {
      const loaded = loadEvidence(reader, id);
      expect(body.equals(loaded.body)).toBe(true);
      expect(JSON.stringify(loaded.meta)).toBe(JSON.stringify(meta));
    }
  other.$client.close();
}

const chunksIn = (store) => store.$client.prepare("select hex(hash) from chunks").pluck().all();

test.for([1, 2, 3])("requests come back whole, and are cut as by a process that remembers none (seed %i)", (seed) => {
  const [store, forgetful] = [scratchStore(), scratchStore()];
  const [one, other] = ["a", "b"].map((session) =>
    Array.from(histories(session + seed, 25), (messages, round) => request(session, round, messages)),
  );
  const items = one.flatMap((item, round) => [item, other[round]]);
  const stored = items.map((item) => [storeEvidence(store, item), item]);
  // What is remembered belongs to the object, not to its connection.
  for (const item of items) storeEvidence(Object.create(forgetful), item);
  expectStored(store, stored);
  expect(chunksIn(store)).toEqual(chunksIn(forgetful));
});

test.for(["prune", "rollback"])(
  "a request is stored whole after a %s has freed the chunks of the one before",
  (what) => {
    const store = scratchStore();
    const messages = (seed) =>
      [1, 2, 3, 4, 5].map((part) => ({ role: "user", content: noise(`${seed}${part}`, 2000) }));
    const first = request("a", 1, messages("a"));
    if (what === "prune") {
      storeEvidence(store, first);
      catchUp(store);
      pruneChoice(store, choose(store, { sessions: ["a"] }), true);
    } else expect(() => writing(store, () => storeEvidence(store, first).fail())).toThrow();
    // The first takes the ids that were freed.
    const later = [
      request("b", 1, messages("b")),
      request("c", 2, [...messages("a"), { role: "user", content: "On" }]),
    ];
    expectStored(
      store,
      later.map((item) => [storeEvidence(store, item), item]),
    );
  },
);

test("an exchange is kept once by whichever process stores it, and apart from one that differs only in its request", () => {
  const store = scratchStore();
  const items = Array.from(histories(1, 12), (messages, round) => request("a", round, messages));
  const ids = items.map((item) => storeEvidence(store, item));
  for (const again of [() => store, () => Object.create(store)])
    expect(items.map((item) => storeEvidence(again(), item))).toEqual(ids);
  const twins = ["Yes", "Yet"].map((content) => request("b", 1, [{ role: "user", content }]));
  expect(twins.map((item) => storeEvidence(store, item))).toEqual([13, 14]);
});

test.for([1, 2, 3])("the index has the same texts from what requests add as from all of them (seed %i)", (seed) => {
  const store = scratchStore();
  const uses = () =>
    store.$client
      .prepare("select digest, session, kind, evidence from text_uses join texts on id = text order by 1, 2, 3")
      .all();
  const ids = [];
  for (const [round, messages] of Array.from(histories(seed, 24)).entries()) {
    // Both sessions have the same history, of which one lacks the start.
    for (const session of round < 9 ? ["a"] : ["a", "b"])
      if (messages.at(-1).role === "user") ids.push(storeEvidence(store, request(session, round, messages)));
    if (round % 3 < 2) continue;
    catchUp(store);
    Array.from(indexSteps(store));
  }
  const added = uses();
  store.$client.exec("delete from text_uses");
  indexAgain(store, ids);
  expect(added.length).toBeGreaterThan(24);
  expect(added).toEqual(uses());
});

test("a text is kept once, though the cache marker moves on from it", () => {
  const store = scratchStore();
  const messages = Array.from({ length: 40 }, (_, round) => ({ role: "user", content: noise(round, 3000) }));
  for (const [round, last] of messages.entries())
    storeEvidence(store, request("a", round, [...messages.slice(0, round), marked(last)]));
  const bytes = store.$client.prepare("select sum(length(deflated)) from chunks").pluck().get();
  expect(bytes).toBeLessThan(40 * 3000 * 1.1);
});

test.for([1, 2, 3])("a history's hashes are the same whatever was hashed before (seed %i)", (seed) => {
  for (const messages of histories(seed, 60)) {
    const preamble = { system: [`Round ${messages.length >> 2}`] };
    const copies = structuredClone([preamble, ...messages]);
    expect(historyHashes(copies[0], copies.slice(1))).toEqual(copies.map(messageHash));
  }
});

test("an export that was decoded as it arrived is not decoded again for its facts", () => {
  const store = scratchStore();
  const arrival = exported([0, "user_prompt", { prompt: "Hi" }]);
  const records = decodeTelemetry(arrival.meta, arrival.body);
  takeIn(store, arrival, { bodyFolders: [] }, expect.unreachable);
  const { meta, body } = loadEvidence(store, 1);
  expect(decodeTelemetry(meta, body)).toBe(records);
});

test("what was packed against the usual words can still be unpacked", () => {
  const packed = Buffer.from("06838ed320776515b014790af8cd0100", "hex");
  expect(unpack(packed).toString()).toBe('openai-organization event: message_stop "signals":{"entrypoint":"cli"}');
});
