import { expect, test } from "vitest";
import { backendAt, isOwnAddress } from "../../collector/export/backend";
import { Forwarder } from "../../collector/export/forwarder";
import { takeIn } from "../../collector/recorder/intake";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { listSessions, loadSession } from "../../db/sessions";
import { tracingBackend } from "../support/backend";
import { exchanged, logged, SESSION, scratchStore, storeOf } from "../support/evidence";
import { modelMessage, say, use } from "../support/model";
import { START, Transcript } from "../support/transcript";
import { repeat, Work } from "../support/work";

const MINUTE = 60_000;

/** A forwarder whose clock the test moves. */
function forwarding(store, { url }, { since = START, content = false } = {}) {
  const told = [];
  let ahead = 0;
  const backend = backendAt(url, "--forward", { content }, {});
  const forwarder = new Forwarder(
    store,
    backend,
    since,
    (message) => told.push(message),
    () => Date.now() + ahead,
  );
  const after = (ms) => {
    ahead += ms;
    return forwarder.pass();
  };
  return { told, after };
}

function add(store, evidence, run?) {
  storeEvidence(store, evidence, run);
  catchUp(store);
}

const roundsIn = (spans) => spans.flatMap(({ attributes }) => attributes["gen_ai.response.id"] ?? []);
const twoTurns = () => new Work().answer("One").prompt("Again").answer("Two");

test("each turn is sent once when it has settled, also across restarts, and a late round is added", async () => {
  const work = new Work().run("ls");
  const [store, backend] = [storeOf([logged(work)]), await tracingBackend()];
  const first = forwarding(store, backend);
  await first.after(MINUTE);
  expect(backend.spans).toEqual([]);

  add(store, logged(work.answer("Done").prompt("More").run("pwd")));
  await first.after(0);
  await first.after(MINUTE);
  expect(roundsIn(backend.spans)).toEqual(["req_1", "req_2"]);

  const second = forwarding(store, backend);
  await second.after(11 * MINUTE);
  expect(roundsIn(backend.spans)).toEqual(["req_1", "req_2", "req_3"]);
  add(store, logged(work.answer("Late")));
  await second.after(MINUTE);
  await forwarding(store, backend).after(MINUTE);
  expect(roundsIn(backend.spans)).toEqual(["req_1", "req_2", "req_3", "req_4"]);
  expect(new Set(backend.spans.map(({ spanId }) => spanId)).size).toBe(backend.spans.length);
});

test("past sessions, and the past turns of a resumed one, stay here; what a run records is sent", async () => {
  const past = new Transcript("past").prompt("Old").response(9, [say("Old")]);
  const [store, backend] = [storeOf([logged(past), logged(new Work().answer("Old"))]), await tracingBackend()];
  const { after } = forwarding(store, backend, { since: Date.now() });
  await after(MINUTE);
  expect(backend.requests).toEqual([]);
  add(store, exchanged(60, "req_new", [{ role: "user", content: "Go on" }], modelMessage(5, [say("New")])), "run-1");
  await after(MINUTE);
  expect(roundsIn(backend.spans)).toEqual(["req_new"]);
});

test("a fork's copies of requests are not sent again", async () => {
  const fork = new Transcript("fork").prompt("Fix the tests").response(1, [say("One")]);
  fork.prompt("Other").response(7, [say("Seven")]);
  const [store, backend] = [storeOf([logged(new Work().answer("One")), logged(fork)]), await tracingBackend()];
  await forwarding(store, backend).after(MINUTE);
  expect(roundsIn(backend.spans).sort()).toEqual(["req_1", "req_7"]);
});

test.each([503, 500, 401])("a backend that answers %i is tried less often, and loses nothing", async (status) => {
  const [store, backend] = [storeOf([logged(twoTurns())]), await tracingBackend(() => [status])];
  const { after, told } = forwarding(store, backend);
  for (const wait of Array(8).fill(2 * MINUTE)) await after(wait);
  await after(MINUTE / 2);
  expect(backend.requests).toHaveLength(8);
  backend.refuse = () => undefined;
  await after(MINUTE);
  expect(roundsIn(backend.spans).sort()).toEqual(["req_1", "req_2"]);
  expect(told).toEqual([expect.stringContaining("Cannot forward"), expect.stringContaining("works again")]);
});

test.each([400, 500])(
  "a turn that always gets %i keeps no other back, and is offered after a restart",
  async (status) => {
    const store = storeOf([logged(twoTurns())]);
    const backend = await tracingBackend((spans) => (roundsIn(spans).includes("req_1") ? [status] : undefined));
    const { after, told } = forwarding(store, backend);
    await after(MINUTE);
    await after(MINUTE);
    expect([roundsIn(backend.spans), told[0]]).toEqual([["req_2"], expect.stringContaining(`answered ${status}`)]);
    backend.refuse = () => undefined;
    await forwarding(store, backend).after(MINUTE);
    expect(roundsIn(backend.spans)).toEqual(["req_2", "req_1"]);
  },
);

test("spans that a backend says it dropped are reported", async () => {
  const rejected = Buffer.from([10, 6, 8, 1, 18, 2, ...Buffer.from("no")]);
  const { after, told } = forwarding(
    storeOf([logged(new Work().answer("One"))]),
    await tracingBackend(() => [200, rejected]),
  );
  await after(MINUTE);
  expect(told).toEqual([expect.stringContaining("dropped spans")]);
});

test("content goes in bounded requests, which are halved for a backend that takes less", async () => {
  const work = repeat(30, (own, index) => own.run(`cat ${index}`, `${index} 字`.repeat(20_000)));
  work.response(90, [use("Write", { file_path: "/a", content: "x".repeat(2_000_000) })]).result("toolu_90_0", "ok");
  const store = storeOf([logged(work.answer("Done"))]);
  const backend = await tracingBackend((_spans, { body }) => (body.length > 500_000 ? [413] : undefined));
  await forwarding(store, backend, { content: true }).after(MINUTE);
  expect(Math.max(...backend.requests.map(({ body }) => body.length))).toBeLessThan(1024 * 1024);
  expect(backend.spans).toHaveLength(32 + 31 + 1);
  const written = backend.spans.find(({ name }) => name === "execute_tool Write").attributes;
  expect(JSON.parse(written["gen_ai.tool.call.arguments"]).content).toMatch(/more characters\]$/);
});

test("an export that comes back, through a second Reins or among others' spans, is not counted or sent again", async () => {
  const [first, second, third] = [
    storeOf([logged(twoTurns())]),
    scratchStore(),
    storeOf([logged(new Transcript("other").prompt("Hi").response(8, [say("Hi")]))]),
  ];
  const sentBy = async (store) => {
    const backend = await tracingBackend();
    await forwarding(store, backend).after(MINUTE);
    // Protobuf messages that are put end to end are one, as if a collector had batched them.
    return Buffer.concat(backend.requests.map(({ body }) => body));
  };
  const receive = (store, body) => {
    takeIn(store, { meta: { kind: "otlp", signal: "traces", encoding: "protobuf" }, body }, {}, () => {});
    catchUp(store);
  };
  const before = loadSession(first, SESSION);
  receive(second, await sentBy(first));
  const passedOn = await sentBy(second);
  expect(passedOn.includes("req_2")).toBe(true);
  receive(first, passedOn);
  receive(first, Buffer.concat([passedOn, await sentBy(third)]));
  expect(loadSession(first, SESSION)).toEqual(before);
  expect(
    listSessions(first)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(["other", SESSION]);
});

test("Reins knows its own address in any spelling", async () => {
  const isOwn = (host) => isOwnAddress(backendAt(`http://${host}`, "--forward", {}, {}), [4318]);
  const own = [
    "localhost",
    "LOCALHOST.",
    "a.localhost",
    "127.1",
    "0x7f000001",
    "0.0.0.0",
    "[::1]",
    "[::ffff:127.0.0.1]",
  ];
  for (const host of own) expect(await isOwn(`${host}:4318/v1/traces`), host).toBe(true);
  for (const host of ["localhost:4319", "192.0.2.1:4318"]) expect(await isOwn(host), host).toBe(false);
});
