// Each case follows from its seed, which a failure names.

import { once } from "node:events";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { byName } from "../../collector/http/routes";
import { connectUpstream } from "../../collector/http/upstream";
import { startProxy } from "../../collector/proxy";
import { readEvidence } from "../../core/session/read-evidence";
import { catchUp } from "../../db/derive";
import { loadEvidence, storeEvidence } from "../../db/evidence";
import { loadSession } from "../../db/sessions";
import { exchanged, exported, hooked, logged, SESSION, scratchStore, storeOf } from "../support/evidence";
import { closedAfter } from "../support/fixtures";
import { listening } from "../support/http";
import { modelMessage, say, use } from "../support/model";
import { REPLIES } from "../support/openai";
import { seededBytes, shuffled } from "../support/random";
import { START, Transcript } from "../support/transcript";

const seeds = (length) => Array.from({ length }, (_, seed) => seed);

/** Returns a function that gives the seed's next whole number below a limit. */
function dice(seed) {
  let throws = 0;
  return (limit) => seededBytes(`${seed}:${throws++}`, 4).readUInt32BE() % limit;
}

function cutUp(whole, longest, roll) {
  const parts = [];
  for (let at = 0; at < whole.length; at += parts.at(-1).length) parts.push(whole.slice(at, at + 1 + roll(longest)));
  return parts;
}

test("any bytes come back identical, however much they share with others", () => {
  const store = scratchStore();
  const metas = [exchanged(0, "req_1", [], modelMessage(1, [])).meta, logged(new Transcript()).meta, hooked(0).meta];
  let last = Buffer.alloc(0);
  const items = seeds(120).map((seed) => {
    const roll = dice(seed);
    const size = roll(2 ** roll(18));
    const stretches = [
      () => seededBytes(seed, size),
      () => Buffer.alloc(size, seededBytes(seed, 1 + roll(9))),
      () => Buffer.alloc(size, '{"text":"目录\\ud800"},[1,2]\r\n\0'),
      () => last.subarray(roll(last.length + 1)),
      () => last.subarray(0, roll(last.length + 1)),
    ];
    const mixed = () => Buffer.concat(seeds(roll(5)).map(() => stretches[roll(stretches.length)]()));
    last = mixed();
    const meta = metas[roll(metas.length)];
    return { meta, body: last, reply: meta.kind === "exchange" ? mixed() : undefined };
  });
  const ids = items.map((item) => storeEvidence(store, item));
  for (const [seed, { body, reply }] of items.entries()) {
    const kept = loadEvidence(store, ids[seed]);
    expect(body.equals(kept.body) && (reply?.equals(kept.reply) ?? !kept.reply), `seed ${seed}`).toBe(true);
  }
});

/** A session of some turns on some channels, with its transcript in pieces that part calls from their results. */
function madeUpEvidence(roll) {
  const log = new Transcript();
  const [messages, wire, otel, hooks] = [[], [], [], []];
  const now = () => (log.clock - START) / 1000;
  let round = 0;
  for (const turn of seeds(1 + roll(3))) {
    const [prompt, prompt_id] = [`Task ${turn}`, `p${turn}`];
    log.prompt(prompt, { promptId: prompt_id });
    messages.push({ role: "user", content: prompt });
    hooks.push(hooked(now(), "UserPromptSubmit", { prompt, prompt_id }));
    otel.push(exported([now(), "user_prompt", { prompt, "prompt.id": prompt_id }]));
    for (let left = roll(4); left >= 0; left--) {
      const request_id = `req_${++round}`;
      const calls = seeds(left && 1 + roll(2)).map((at) =>
        use("Bash", { command: `make ${roll(2)}` }, `t${round}_${at}`),
      );
      const blocks = [say(`Step ${round}`), ...calls];
      wire.push(exchanged(now() + 0.2, request_id, messages, modelMessage(round, blocks)));
      log.response(round, blocks);
      otel.push(exported([now(), "api_request", { request_id, query_source: "sdk", "prompt.id": prompt_id }]));
      messages.push({ role: "assistant", content: blocks });
      const results = calls.map(({ id, input }) => {
        const [isError, call] = [roll(2) === 0, { tool_name: "Bash", tool_input: input, tool_use_id: id, prompt_id }];
        hooks.push(hooked(now() + 0.1, "PreToolUse", call));
        log.result(id, "out", { isError });
        hooks.push(hooked(now(), isError ? "PostToolUseFailure" : "PostToolUse", call));
        const told = { tool_name: "Bash", tool_use_id: id, request_id, "prompt.id": prompt_id };
        otel.push(exported([now(), "tool_result", { ...told, success: String(!isError) }]));
        return { type: "tool_result", tool_use_id: id, content: "out", is_error: isError };
      });
      if (results.length > 0) messages.push({ role: "user", content: results });
    }
  }
  const { meta } = logged(log);
  const transcript = cutUp(log.rows, 4, roll).map((rows) => ({
    meta: { ...meta, firstLine: log.rows.indexOf(rows[0]) + 1 },
    body: Buffer.from(rows.map((row) => `${JSON.stringify(row)}\n`).join("")),
  }));
  const lost = { kind: "gap", cause: "dropped", channel: "hooks", count: 1, at: log.clock, sessions: [SESSION] };
  const chosen = 1 + roll(7);
  const channels = [wire, otel, transcript].filter((_channel, index) => chosen & (1 << index));
  return { round, evidence: [...channels.flat(), ...(roll(2) ? hooks : [{ meta: lost, body: Buffer.alloc(0) }])] };
}

test.for(seeds(16))("any order and repetition of evidence gives the same session, seed %i", (seed) => {
  const roll = dice(seed);
  const { round, evidence } = madeUpEvidence(roll);
  const sessionIn = (store) =>
    JSON.parse(JSON.stringify(loadSession(store, SESSION), (key, value) => (/^refs?$/.test(key) ? undefined : value)));
  const expected = sessionIn(storeOf(evidence));
  expect(expected.rounds.map(({ id }) => id)).toEqual(seeds(round).map((index) => `req_${index + 1}`));
  // A line end more gets a repetition past the store, which keeps the very same bytes once.
  const respelled = (item) =>
    item.meta.kind === "exchange" ? item : { ...item, body: Buffer.concat([item.body, Buffer.from("\n")]) };
  const repeats = evidence.filter(() => roll(2)).map(respelled);
  const store = scratchStore();
  for (const batch of cutUp(shuffled([...evidence, ...repeats], seed), 12, roll)) {
    for (const item of batch) storeEvidence(store, item);
    catchUp(store);
  }
  expect(sessionIn(store)).toEqual(expected);
});

test.for(Object.keys(REPLIES))("any chunking of a %s stream gives the same response", async (path) => {
  const [said, input] = ["Voilà 目录 🙂\r\ndata: no event", { command: 'echo "🙂"' }];
  const stream = REPLIES[path](modelMessage(1, [say(said), use("shell", input, "c1")]), true);
  let current = {};
  const upstream = await closedAfter(
    listening(async (incoming, response) => {
      const { headers, chunks, received } = current;
      incoming.resume();
      response.writeHead(200, { "content-type": "text/event-stream", ...headers }).flushHeaders();
      // Each chunk waits until the client has the last, so that none is joined to another on the way.
      const client = await received;
      for (const chunk of chunks) await Promise.all([once(client, "data"), response.write(chunk)]);
      response.end();
    }),
  );
  let onRecord = (_exchange) => {};
  const proxy = await closedAfter(
    startProxy(
      { number: 0, name: "proxy" },
      byName(new Map([["", connectUpstream(new URL(upstream.url))]])),
      (exchange) => onRecord(exchange),
    ),
  );
  for (const seed of seeds(12)) {
    const text = seed & 1 ? stream.replaceAll("\n", "\r\n") : stream;
    const [bytes, headers] = seed & 2 ? [gzipSync(text), { "content-encoding": "gzip" }] : [Buffer.from(text), {}];
    const recorded = new Promise((resolve) => (onRecord = resolve));
    const asked = { role: "user", content: "Hi" };
    const sent = request(`${proxy.url}/v1${path}`, { method: "POST", headers: { "x-session-id": SESSION } });
    const received = once(sent, "response").then(([response]) => response);
    current = { headers, received, chunks: cutUp(bytes, [3, 40, 900][seed >> 2], dice(seed)) };
    sent.end(JSON.stringify({ stream: true, [path === "/responses" ? "input" : "messages"]: [asked] }));
    const got = [];
    await once(
      (await received).on("data", (chunk) => got.push(chunk)),
      "end",
    );
    expect(Buffer.concat(got).equals(bytes), `seed ${seed}`).toBe(true);
    const { readings } = readEvidence(await recorded);
    const own = (type) => readings.filter((reading) => reading.type === type);
    expect([own("request"), own("output"), own("call")], `seed ${seed}`).toMatchObject([
      [{ session: SESSION, answered: true, usage: { input: 10, output: 20 } }],
      [{ content: [say(said)] }],
      [{ call: "c1", content: input }],
    ]);
  }
});
