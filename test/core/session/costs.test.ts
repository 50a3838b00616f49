import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { familyPricing, learnPricing } from "../../../core/model/price-book";
import { priceOf } from "../../../core/model/pricing";
import { describeCost } from "../../../core/model/usage";
import { stepsOf } from "../../../core/session/context/rates";
import { catchUp } from "../../../db/derive";
import { storeEvidence } from "../../../db/evidence";
import { sessionListing } from "../../../db/queries/session-list";
import { loadSession } from "../../../db/sessions";
import { loadConfig } from "../../../db/store/config";
import { exchanged, exported, logged, SESSION, sessionOf, storeOf } from "../../support/evidence";
import { modelMessage, say } from "../../support/model";
import { START, Transcript } from "../../support/transcript";

/** These cost $0.24 on Opus 5.5, and $0.30 on Opus 4.7 and 4.8. */
const TOKENS = { input_tokens: 10_000, output_tokens: 10_000 };
const [OPUS, UNLISTED] = ["claude-opus-5-5", "claude-opus-5-99"];
const near = (cost) => expect.closeTo(cost, 6);
const reply = (model, usage = {}) => ({ ...modelMessage(1, [say("Hi")], model), usage: { ...TOKENS, ...usage } });

function log(model, { usage = {}, id = SESSION, total = undefined, ...state } = {}) {
  const requestId = id === SESSION ? "req_1" : `req_${id}`;
  const transcript = new Transcript(id)
    .prompt("Hi")
    .add({ type: "assistant", requestId, message: reply(model, usage) });
  const modelUsage = { [model]: { inputTokens: 10_000, outputTokens: 10_000, ...total } };
  if (total) transcript.rows.push({ type: "cost-state", sessionId: id, modelUsage, ...state });
  return logged(transcript);
}

const event = (model, fields) => exported([2, "api_request", { request_id: "req_1", model, ...TOKENS, ...fields }]);
const advice = {
  iterations: [
    { type: "message", ...TOKENS },
    { type: "advisor_message", model: "claude-opus-4-8", ...TOKENS },
  ],
};
const searches = { server_tool_use: { web_search_requests: 10 } };

// Each figure is the one that Claude Code 2.1.358 gives.
test.for([
  ["fast mode", OPUS, { speed: "fast" }, 0.48],
  ["the first fast mode", "claude-opus-4-7", { speed: "fast" }, 1.8],
  ["one region", OPUS, { inference_geo: "us" }, 0.264],
  ["searches", OPUS, searches, 0.34],
  ["all of them and an advisor", OPUS, { speed: "fast", inference_geo: "us", ...searches, ...advice }, 0.958],
])("%s is priced from a transcript and from the proxy", ([, model, usage, cost]) => {
  const sent = exchanged(1, "req_1", [{ role: "user", content: "Hi" }], reply(model, usage));
  for (const evidence of [log(model, { usage }), sent]) expect(sessionOf(evidence).cost).toEqual(near(cost));
});

test("a stream's totals do not count an advisor again", () => {
  const modelUsage = Object.fromEntries(
    [OPUS, "claude-opus-4-8"].map((model) => [model, { inputTokens: 10_000, outputTokens: 10_000 }]),
  );
  const rows = [
    { type: "system", subtype: "init", cwd: "/work/shop" },
    { type: "assistant", message: reply(OPUS, advice), timestamp: new Date(START).toISOString() },
    { type: "result", subtype: "success", usage: TOKENS, model_usage_since_last_result: modelUsage },
  ].map((row, index) => `${JSON.stringify({ ...row, uuid: `row-${index}`, session_id: SESSION })}\n`);
  expect(sessionOf(logged(rows.join(""), "/logs/out.jsonl")).cost).toEqual(near(0.54));
});

test("waste is priced as its round was", () => {
  const { rounds } = sessionOf(log(UNLISTED, { usage: { speed: "fast" } }));
  expect(stepsOf([rounds], () => true)[0][0].rates.input * 1e6).toEqual(near(8));
});

test("Sonnet 4.5 has a surcharge above 200k tokens only while it had a 1M window", () => {
  const usage = { input: 300_000, output: 10_000, cacheRead: 0, cacheWrite: 0 };
  const costs = ["2026-04-29", "2026-04-30"].map((day) =>
    priceOf({ model: "claude-sonnet-4-5", usage, at: Date.parse(day) }),
  );
  expect(costs).toEqual([near(2.025), near(1.05)]);
});

test.for([
  ["telemetry", [log(OPUS), event(OPUS, { cost_usd: 2 })]],
  ["a transcript's total", [log(OPUS, { total: { costUSD: 2 } })]],
])("the client's figure in %s is preferred, and Reins' own is kept beside it", ([, evidence]) => {
  expect(sessionOf(...evidence)).toMatchObject({ cost: 2, rounds: [{ reportedCost: 2, computedCost: near(0.24) }] });
});

test.for([
  ["covers other requests too", log(OPUS, { total: { inputTokens: 99_000, costUSD: 2 } }), near(0.24)],
  ["is a guess", log(UNLISTED, { total: { costUSD: 2 }, hasUnknownModelCost: true }), near(0.24)],
  ["is a guess in telemetry", event(UNLISTED, { cost_usd: 2, canonical_model: UNLISTED }), near(0.24)],
  ["is for another maker's model", event("acme-large", { cost_usd: 2 }), null],
])("the client's figure is not taken where it %s", ([, evidence, cost]) => {
  expect(sessionOf(evidence).cost).toEqual(cost);
});

test.for([
  ["claude-opus-4-9-20270101[1m]", "claude-opus-4-8"],
  ["us.anthropic.claude-opus-4-9-v1:0", "us.anthropic.claude-opus-4-8"],
  ["anthropic/claude-haiku-4.9", "claude-haiku-4-5"],
  ["gpt-5.9-mini", "gpt-5.4-mini"],
  ["claude-unheard-1", undefined],
  ["acme-large", undefined],
])("%s is estimated as %s", ([model, like]) => {
  expect(familyPricing(model)?.like).toBe(like);
});

test("a multiple of a relative's price is exact once two reports bear it out", () => {
  const report = (input, output, cost) => ({
    usage: { input, output, cacheRead: 0, cacheWrite: 0 },
    cost,
    at: START,
    requests: 1,
  });
  const reports = [report(1e6, 0, 2), report(0, 1e6, 10)];
  expect(learnPricing(UNLISTED, reports)).toEqual({ like: OPUS, factor: 0.5 });
  expect(learnPricing(UNLISTED, reports.slice(1))).toEqual({ like: OPUS, factor: 0.5, estimated: true });
  expect(learnPricing(UNLISTED, [reports[0], report(0, 1e6, 30)]).estimated).toBe(true);
});

test("an estimate is marked until another session teaches the price, in either order", () => {
  const teacher = log(UNLISTED, { id: "other", total: { costUSD: 0.3 } });
  const store = storeOf([log(UNLISTED)]);
  expect(describeCost(loadSession(store, SESSION))).toBe("≈ $0.24");
  expect(sessionListing(store, {}, 10).totals).toMatchObject({ cost: near(0.24), estimated: 1, unpriced: 0 });
  storeEvidence(store, teacher);
  catchUp(store);
  for (const own of [store, storeOf([teacher, log(UNLISTED)]), storeOf([log(UNLISTED), teacher])])
    expect(describeCost(loadSession(own, SESSION))).toBe("$0.30");
});

test("the user's price applies to past sessions, and a mistake in it is named without stopping the record", () => {
  const store = storeOf([log("acme/acme-large-20270101", { usage: { cache_read_input_tokens: 1e6 } })]);
  const costWith = (price) => {
    writeFileSync(join(store.home, "config.json"), `\ufeff{"prices":\r\n{"acme-large": ${price}}}`);
    catchUp(store);
    return loadSession(store, SESSION).cost;
  };
  expect(costWith('{"input": 2, "output": 8}')).toEqual(near(0.3));
  expect(costWith('{"input": 0, "output": 0}')).toBe(0);
  expect(costWith('{"input": "$2", "output": 8}')).toBeNull();
  expect(loadConfig(store).problem).toMatch(
    /line 2: "input" of a price must be a number of US dollars for a million tokens\.$/,
  );
});
