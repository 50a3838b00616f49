import { writeFileSync } from "node:fs";
import { join } from "node:path";
import protobuf from "protobufjs";
import { describe, expect, test } from "vitest";
import { pruneChoice } from "../../collector/actions/prune";
import { sweep } from "../../collector/recorder/sweep";
import { parseQuery } from "../../core/analysis/why/query";
import { messageType } from "../../core/protocols/otlp/decode";
import { catchUp, indexSteps } from "../../db/derive";
import { loadEvidence, storeEvidence } from "../../db/evidence";
import { factLoader, sessionFacts } from "../../db/evidence/facts";
import { erase } from "../../db/prune";
import { choose } from "../../db/prune/choose";
import { diskBytes, scrub } from "../../db/prune/scrub";
import { candidateSessions } from "../../db/search/candidates";
import { listSessions, loadSession } from "../../db/sessions";
import { evalRunsOf, saveEvalRun } from "../../db/sessions/evals";
import { healthOfSessions } from "../../db/sessions/health";
import { keepScan, latestScan } from "../../db/sessions/scans";
import { setCounter } from "../../db/store/counters";
import { openStore } from "../../db/store/open";
import { exchanged, hooked, logged, logsExport, scratchStore, storeOf } from "../support/evidence";
import { fourChannels } from "../support/four-channels";
import { modelMessage, say, use } from "../support/model";
import { seededBytes } from "../support/random";
import { SECRET, watchFor } from "../support/remains";
import { otlpEvidence, span, spansOf } from "../support/spans";
import { START, Transcript } from "../support/transcript";

function add(store, ...evidence) {
  for (const item of evidence) storeEvidence(store, item);
  catchUp(store);
  Array.from(indexSteps(store));
  return store;
}

const filled = (...evidence) => add(scratchStore(), ...evidence);
const idsIn = (store) => listSessions(store).map(({ id }) => id);
const prune = (store, selection) => pruneChoice(store, choose(store, selection), !selection.before);
const pieces = (store) =>
  store.$client
    .prepare("select id from evidence")
    .pluck()
    .all()
    .map((id) => loadEvidence(store, id));
const noise = (seed, size) => seededBytes(seed, size).toString("hex");

/** All that can be seen of a session, by a process that has nothing in memory. */
function seen({ home }, id) {
  const store = openStore(home);
  const facts = sessionFacts(store, id).map(({ ref }) => factLoader(store)(ref));
  const all = { session: loadSession(store, id), facts };
  store.$client.close();
  return all;
}

test("a session goes from every table, page and index, and the one that shares its chunks stays as it was", () => {
  const shared = noise(1, 30_000);
  const store = filled(
    ...fourChannels("gone", `${shared} ${noise(2, 200_000)} ${SECRET}`).all,
    ...fourChannels("kept", `${shared} marzipan`, { round: 2 }).all,
    logged(
      new Transcript("gone").prompt(SECRET).response(3, [use("Bash", { command: SECRET })]),
      "/logs/gone/subagents/agent-a.jsonl",
    ),
    { meta: { kind: "side_file", path: "/logs/gone/tool-results/a.txt" }, body: Buffer.from(SECRET) },
    { ...logged(new Transcript("gone")), body: Buffer.from(`{"torn": "${SECRET}\n`) },
  );
  healthOfSessions(store, "/work/shop", 0);
  const finding = {
    id: "f",
    check: "hook-failing",
    severity: "error",
    path: "a",
    message: SECRET,
    about: SECRET,
    evidence: SECRET,
    fix: SECRET,
  };
  const window = { days: 30, from: 0, to: Date.now(), sessions: 2, rounds: 2 };
  keepScan(store, { project: "/work/shop", at: 1, findings: [finding], ignored: [], parts: [], gaps: [], window });
  const checks = [{ label: "Runs no rm", passed: false, detail: SECRET }];
  saveEvalRun(store, {
    project: "/work/shop",
    at: 1,
    cases: [{ id: "c", outcome: "failed", session: "gone", checks }],
  });
  const remains = watchFor(store.home, '"gone"', "/gone");
  const [before, size] = [seen(store, "kept"), diskBytes(store)];
  expect(remains()).toContain("packed rows");

  prune(store, { sessions: ["gone"] });
  expect(diskBytes(store)).toBeLessThan(size - 400_000);
  expect(remains()).toEqual([]);
  expect(seen(store, "kept")).toEqual(before);
  expect(Array.from(candidateSessions(store, parseQuery("marzipan")), ({ id }) => id)).toEqual(["kept"]);
  expect(Array.from(candidateSessions(store, parseQuery(shared.slice(0, 20))), ({ id }) => id)).toEqual(["kept"]);
  expect(latestScan(store, "/work/shop").findings).toMatchObject([{ id: "f", severity: "error" }]);
  expect(evalRunsOf(store, "/work/shop")[0].cases).toMatchObject([{ outcome: "failed", checks: [{ passed: false }] }]);

  setCounter(store, "derivation", -1);
  expect(idsIn(add(store))).toEqual(["kept"]);
  expect(seen(store, "kept")).toEqual(before);
});

test("a large session that is pruned after small ones leaves no term in the index", () => {
  const words = noise(1, 12_000).replace(/.{8}/g, "$& ");
  const prompts = { a: "one", b: "two", large: `${words} ${SECRET}`, kept: "marzipan" };
  const store = filled(...Object.entries(prompts).map(([id, prompt]) => logged(new Transcript(id).prompt(prompt))));
  const remains = watchFor(store.home);
  for (const id of ["a", "b", "large"]) prune(store, { sessions: [id] });
  expect(remains()).toEqual([]);
  expect(Array.from(candidateSessions(store, parseQuery("marzipan")), ({ id }) => id)).toEqual(["kept"]);
});

test("a text that is given the id of a pruned one is found by its own words alone", () => {
  const prompted = (id, prompt) => logged(new Transcript(id).prompt(prompt));
  const store = filled(prompted("kept", "marzipan"), prompted("gone", SECRET));
  const remains = watchFor(store.home);
  // The index is not yet compacted when the next text comes.
  erase(store, choose(store, { sessions: ["gone"] }), true);
  scrub(add(store, prompted("later", "nougat")));
  expect(store.$client.prepare("select id from texts order by id").pluck().all()).toEqual([1, 2]);
  expect(Array.from(candidateSessions(store, parseQuery("nougat")), ({ id }) => id)).toEqual(["later"]);
  expect(remains()).toEqual([]);
});

test("once every session is pruned, no table has a row of one", () => {
  const store = filled(
    ...fourChannels("gone", "Hi").all,
    spansOf(span("root", [0, 1], { "gen_ai.operation.name": "chat" })),
  );
  healthOfSessions(store, "/work/shop", 0);
  prune(store, { before: Infinity });
  const tables = store.$client.prepare("select name from sqlite_schema where type = 'table'").pluck().all();
  const own = tables.filter((name) => !/^(text_index|sqlite_)/.test(name));
  expect(own.filter((name) => store.$client.prepare(`select 1 from ${name}`).get()).sort()).toEqual([
    "counters",
    "files",
    "withheld",
  ]);
});

test("a gap that sessions share stays with the others", () => {
  const meta = { kind: "gap", cause: "dropped", channel: "otel", count: 1, at: START, sessions: ["gone", "kept"] };
  const store = filled(
    { meta, body: new Uint8Array() },
    ...fourChannels("gone", "Hi").all,
    ...fourChannels("kept", "Ho", { round: 2 }).all,
  );
  const [before, remains] = [seen(store, "kept"), watchFor(store.home, '"gone"')];
  prune(store, { sessions: ["gone"] });
  expect([remains(), seen(store, "kept")]).toEqual([[], before]);
});

test("a fork takes over the rounds that it copied", () => {
  const history = (id) => new Transcript(id).prompt("Hi").response(1, [say("Hello")]);
  const store = filled(
    logged(history("parent")),
    logged(
      history("fork")
        .prompt("More")
        .response(2, [say("Yes")]),
    ),
  );
  expect(loadSession(store, "fork")).toMatchObject({ usage: { output: 20 }, counts: { copied: 1 } });
  prune(store, { sessions: ["parent"] });
  expect(listSessions(store)).toMatchObject([{ id: "fork", usage: { output: 40 }, counts: { copied: 0 } }]);
});

describe("a piece that sessions share", () => {
  const events = (id, prompt) => [
    [1, "user_prompt", { "session.id": id, prompt }],
    [2, "plugin_loaded", { "session.id": id, name: prompt }],
    [3, "api_request", { "session.id": id, request_id: `req_${id}`, output_tokens: 5 }],
  ];
  const logs = logsExport([...events("gone", SECRET), ...events("also", "Two"), ...events("kept", "Three")]);
  // A field that Reins' own schema lacks.
  const foreign = protobuf.Writer.create().uint32(122).string("foreign").finish();
  const chat = (id, text, trace) => [
    span("root/ask", [1, 2], { "gen_ai.operation.name": "chat", "gen_ai.prompt.0.content": text }, { trace }),
    span("root/sql", [1, 2], { "db.statement": text }, { trace }),
    span("root", [0, 3], { "session.id": id }, { trace }),
  ];
  const lines = (id, prompt, round) =>
    `${new Transcript(id).prompt(prompt).response(round, [say(prompt)])}${JSON.stringify({ type: "last-prompt", sessionId: id, prompt })}\n{"type":"note","text":"${prompt}"}\n`;

  test.for([
    ["logs in JSON", otlpEvidence("logs", logs)],
    [
      "logs in protobuf",
      {
        meta: { kind: "otlp", signal: "logs", encoding: "protobuf" },
        body: Buffer.concat([messageType("logs").encode(messageType("logs").fromObject(logs)).finish(), foreign]),
      },
    ],
    ["spans", spansOf(...chat("gone", SECRET, "a"), ...chat("also", "Two", "b"), ...chat("kept", "Three", "c"))],
    [
      "a transcript",
      logged(lines("gone", SECRET, 1) + lines("also", "Two", 2) + lines("kept", "Three", 3), "/logs/all.jsonl"),
    ],
  ])("loses only the pruned one's records: %s", ([, piece]) => {
    const store = filled(piece);
    const [before, remains] = [seen(store, "kept"), watchFor(store.home)];
    const said = () =>
      Buffer.from(pieces(store)[0].body)
        .toString()
        .match(/Three|foreign/g);
    const kept = said();
    prune(store, { sessions: ["gone"] });
    expect(remains()).toEqual([]);
    prune(store, { sessions: ["also"] });
    expect(seen(store, "kept")).toEqual(before);
    expect(said()).toEqual(kept);

    // The exporter tries again, or the file is rewritten.
    setCounter(store, "derivation", -1);
    expect(idsIn(add(store, piece))).toEqual(["kept"]);
    expect(loadSession(store, "kept").usage).toEqual(before.session.usage);
    expect(remains()).toEqual([]);
    prune(store, { sessions: ["kept"] });
    expect(pieces(store)).toEqual([]);
  });

  test.for(["json", "protobuf"])("loses only the pruned one's data points, in %s", (encoding) => {
    const point = (id, note) => ({
      attributes: Object.entries({ "session.id": id, note }).map(([key, stringValue]) => ({
        key,
        value: { stringValue },
      })),
    });
    const dataPoints = [point("gone", SECRET), point("kept", "Three")];
    const metrics = {
      resourceMetrics: [{ scopeMetrics: [{ metrics: [{ sum: { dataPoints } }, { histogram: { dataPoints } }] }] }],
    };
    const body =
      encoding === "json" ? Buffer.from(JSON.stringify(metrics)) : messageType("points").encode(metrics).finish();
    const store = filled(
      { meta: { kind: "otlp", signal: "metrics", encoding }, body },
      ...fourChannels("gone", "Hi").all,
    );
    const remains = watchFor(store.home);
    prune(store, { sessions: ["gone"] });
    expect(remains()).toEqual([]);
    expect(String(pieces(store)[0].body).match(/Three/g)).toHaveLength(2);
  });
});

test("records of no session go by age, and never with a session or project", () => {
  const stray = { ...exchanged(0, "r", [SECRET], modelMessage(1, [])), reply: undefined };
  stray.meta = { ...stray.meta, path: "/v1/embeddings", requestHeaders: [] };
  const store = filled(stray, spansOf(span("ping", [0, 1], { note: SECRET })), ...fourChannels("one", "Hi").all);
  const remains = watchFor(store.home);
  prune(store, { projects: ["/work"] });
  prune(store, { before: Date.now() - 60_000 });
  expect([idsIn(store), pieces(store).length]).toEqual([[], 2]);
  prune(store, { before: Infinity });
  expect(remains()).toEqual([]);
});

test("what its run recorded beside it goes with a session", () => {
  const store = scratchStore();
  const step = { "gen_ai.operation.name": "invoke_agent", note: SECRET };
  const others = [spansOf(span("ping", [0, 1], { note: SECRET })), spansOf(span("step", [0, 1], step, { trace: "u" }))];
  for (const item of [...fourChannels("gone", "Hi").all, ...others]) storeEvidence(store, item, "run1");
  prune(add(store), { sessions: ["gone"] });
  expect(pieces(store)).toEqual([]);
});

test("a session that went by age is recorded when it is taken up again, without its past; a deleted one is not", () => {
  const [aged, deleted] = [fourChannels("aged", SECRET), fourChannels("deleted", SECRET, { round: 2, second: 60 })];
  const store = filled(...aged.all, ...deleted.all);
  const remains = watchFor(store.home);
  prune(store, { before: START + 30_000 });
  prune(store, { sessions: ["deleted"] });
  expect(pieces(add(store, ...aged.all, ...deleted.all))).toEqual([]);
  for (const [round, { transcript }] of [aged, deleted].entries()) {
    transcript.clock = Date.now();
    add(store, logged(transcript.prompt("Again").response(round + 5, [say("Yes")]), `/moved/${transcript.id}.jsonl`));
  }
  expect(listSessions(store)).toMatchObject([{ id: "aged", title: "Again", counts: { rounds: 1 } }]);
  expect(remains()).toEqual([]);
});

test("an index batch that a prune overtakes puts nothing back", () => {
  const store = storeOf([
    logged(`${new Transcript("gone").prompt(SECRET)}${new Transcript("kept").prompt("Hi")}`, "/logs/all.jsonl"),
  ]);
  const other = openStore(store.home);
  prune(other, { sessions: ["gone"] });
  other.$client.close();
  // This connection still has the piece in memory as it was.
  add(store);
  expect(store.$client.prepare("select distinct session from text_uses").pluck().all()).toEqual(["kept"]);
  expect(Array.from(candidateSessions(store, parseQuery("Hi")), ({ id }) => id)).toEqual(["kept"]);
});

test("a reader that holds on to the old pages is reported, and the next sweep finishes the work", () => {
  const store = filled(...fourChannels("gone", SECRET).all);
  const reader = openStore(store.home);
  reader.$client.exec("begin; select * from evidence");
  store.$client.pragma("busy_timeout = 10");
  setCounter(store, "unscrubbed_since", 1);
  expect(() => scrub(store, 0)).toThrow("keeps reading");
  reader.$client.close();
  sweep(store);
  expect(store.$client.prepare("select * from counters where name = 'unscrubbed_since'").all()).toEqual([]);
});

describe("an excluded project", () => {
  const exclude = (store, ...folders) =>
    writeFileSync(join(store.home, "config.json"), JSON.stringify({ exclude: folders }));

  test.for([
    ["otel", "wire", "hook"],
    ["hook", "otel", "wire"],
    ["wire", "otel", "log"],
  ])("leaves nothing when its records come as %s, %s, %s", (order) => {
    const store = scratchStore();
    exclude(store, "/work/private/");
    const own = fourChannels("hidden", SECRET, { cwd: "/work/private/api" });
    add(store, ...fourChannels("kept", "Hi", { cwd: "/work/private-not", round: 2 }).all);
    for (const channel of order) add(store, own[channel] ?? logged(own.transcript));
    const remains = watchFor(store.home, "hidden", "private/api");
    sweep(store);
    expect(idsIn(add(store, ...own.all))).toEqual(["kept"]);
    expect(remains()).toEqual([]);
  });

  test("leaves nothing of a conversation that has no id, and names its folder only in a later request", () => {
    const store = scratchStore();
    exclude(store, "/work/private");
    const request = (round, ...later) => {
      const messages = [{ role: "user", content: SECRET }, ...later];
      const item = exchanged(round, `req_${round}`, messages, modelMessage(round, [say("Ok")]));
      return { ...item, meta: { ...item.meta, requestHeaders: [] } };
    };
    const told = {
      role: "user",
      content: "<system-reminder><environment>Working directory: /work/private</environment></system-reminder>",
    };
    add(store, request(1));
    const remains = watchFor(store.home);
    sweep(add(store, request(2, { role: "assistant", content: "Ok" }, told), request(3)));
    expect([pieces(store), remains()]).toEqual([[], []]);
  });

  test("keeps what was recorded before, takes nothing more, and is recorded again once it is off the list", () => {
    const store = filled(...fourChannels("one", "Hi").all);
    const before = seen(store, "one");
    const later = fourChannels("one", "More", { round: 2, second: 60 });
    exclude(store, "/work");
    sweep(add(store, ...later.all));
    expect(seen(store, "one")).toEqual(before);
    exclude(store);
    expect(loadSession(add(store, later.wire), "one").rounds).toHaveLength(2);
  });

  test.for(['{"exclude": ["/work"]', '{"exclude": "/work"}', '{"exclude": ["work"]}', '{"excludes": ["/work"]}'])(
    "stops all recording where the list cannot be read: %s",
    (config) => {
      const store = scratchStore();
      writeFileSync(join(store.home, "config.json"), config);
      expect(() => storeEvidence(store, hooked(0, "Stop"))).toThrow("stores nothing until that is fixed");
    },
  );

  test("stays excluded beside a mistake in the thresholds, which alone stops nothing", () => {
    const store = scratchStore();
    writeFileSync(join(store.home, "config.json"), '\ufeff{"alerts": 3, "exclude": ["C:\\\\Work"]}\r\n');
    add(store, ...fourChannels("hidden", "Hi", { cwd: "c:\\work\\shop" }).all.reverse());
    writeFileSync(join(store.home, "config.json"), '{"alerts": {"same-call": 4 4}}');
    expect(idsIn(add(store, ...fourChannels("kept", "Hi").all))).toContain("kept");
    expect(pieces(store).length).toBeGreaterThan(3);
    expect(pieces(store).map(({ meta }) => meta.path)).not.toContain("/logs/hidden.jsonl");
  });
});
