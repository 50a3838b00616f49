// The captures of the Codex CLI, stored as the collector would store them: each channel alone, together, and shuffled.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { totalUsage } from "../../core/model/usage";
import { groupBy } from "../../core/util/collections";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { loadContexts } from "../../db/sessions/contexts";
import { openStore } from "../../db/store/open";
import { shuffled } from "../support/random";
import { Sandbox } from "../support/sandbox";
import { frame } from "../support/zstd";
import { lines } from "./captures";
import { exchangeMeta } from "./exchange";

const READ = ["cat cart.js", "permission_mode"];
const SECRET = ["cat secrets.txt", "hook"];
const FIVE = [
  READ,
  SECRET,
  ["git push origin main", "permission_rule"],
  ["touch /home/dev/outside.txt", "sandbox"],
  ["NOTES.md", "permission_mode"],
];
/** What the scripted model asked for, and what decided each call. */
const CALLS = {
  websocket: FIVE,
  "custom-provider-http": FIVE,
  "review-and-compaction": [["touch /home/dev/outside.txt", "reviewer"], READ],
  "http-after-426": [READ],
  "http-after-404": [READ],
  "chatgpt-login-zstd": [READ],
};
const MARKS = [
  [/MARK-(GLOBAL-)?AGENTS/, "instructions"],
  [/MARK-(SessionStart|UserPromptSubmit|PostToolUse|Stop)/, "hook"],
  [/MARK-(DENY|RULE|REVIEW)/, "tool_result"],
];

function exchange({ at, request, response }) {
  const json = Buffer.from(typeof request.body === "string" ? request.body : JSON.stringify(request.body ?? ""));
  const meta = exchangeMeta(request, response, Date.parse(at), 2);
  const body = request.headers["content-encoding"] === "zstd" ? frame(json) : json;
  return { meta, body, reply: Buffer.from(response.body ?? "") };
}

function otlp(signal, { body, rawBase64 }) {
  return rawBase64
    ? { meta: { kind: "otlp", signal, encoding: "protobuf" }, body: Buffer.from(rawBase64, "base64") }
    : { meta: { kind: "otlp", signal, encoding: "json" }, body: Buffer.from(JSON.stringify(body)) };
}

/** In batches, as the watcher reads a file that grows. */
function rollouts(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => {
      const rows = readFileSync(join(folder, name), "utf8").split(/(?<=\n)/);
      return [...groupBy(rows.keys(), (index) => index - (index % 7)).keys()].map((start) => ({
        meta: { kind: "transcript", path: join(folder, name), firstLine: start + 1 },
        body: Buffer.from(rows.slice(start, start + 7).join("")),
      }));
    });
}

/** Every response but a warm-up's, from the model's side of the wire. */
function truthOf(api) {
  return api.flatMap(({ request, response }) => {
    const metadata = JSON.parse(request.body?.client_metadata?.["x-codex-turn-metadata"] ?? "null");
    if (!metadata || metadata.request_kind === "prewarm") return [];
    const { usage } = (response.frames?.at(-1) ?? JSON.parse(response.body.trim().split("data: ").at(-1))).response;
    const cacheRead = usage.input_tokens_details.cached_tokens;
    return {
      ...metadata,
      kind: metadata.subagent_kind ? "auxiliary" : metadata.request_kind === "turn" ? "main" : "compaction",
      usage: { input: usage.input_tokens - cacheRead, output: usage.output_tokens, cacheRead, cacheWrite: 0 },
      input: request.body.input,
    };
  });
}

function loadCapture(root, name) {
  const file = (base) => lines(join(root, name, `${base}.jsonl`));
  const api = file("api");
  // Reins refuses the WebSocket, so these captures have no wire that it could have recorded.
  const wire = api.some(({ transport }) => transport === "ws") ? [] : api.map(exchange);
  const hooks = file("hooks").map(({ at, body }) => ({
    meta: { kind: "hook", harness: "codex", at: Date.parse(at) },
    body: Buffer.from(JSON.stringify(body.input)),
  }));
  const [otel, traces] = ["logs", "traces"].map((signal) => file(`otlp-${signal}`).map((line) => otlp(signal, line)));
  return { name, truth: truthOf(api), wire, otel, traces, hooks, transcript: rollouts(join(root, name, "sessions")) };
}

function checkCalls(name, { rounds }, has, same) {
  const calls = rounds.flatMap(({ toolCalls }) => toolCalls).filter(({ tool }) => tool !== "exec");
  const hasTexts = has("wire") || has("transcript");
  // Telemetry has nothing of a direct call that a hook refused, and hooks do not say why a call had no result.
  const isUntold = (call) => call === SECRET && name === "custom-provider-http" && !hasTexts;
  const expected = CALLS[name].filter((call) => !isUntold(call) || has("hooks"));
  const verdict = (call, by) => {
    if (isUntold(call)) return ["never_ran", "unknown"];
    return by === "permission_mode" ? ["ran", has("otel") ? by : "unknown"] : ["denied", by];
  };
  same(
    "Codex calls",
    calls.map(({ target }) => target),
    expected.map(([target]) => target),
  );
  if (!hasTexts && !has("otel"))
    return same(
      "Codex deciders",
      calls.filter(({ decision }) => decision.by !== "unknown"),
      [],
    );
  same(
    "Codex deciders",
    calls.map(({ outcome, decision }) => [outcome, decision.mechanism]),
    expected.map((call) => verdict(call, call[1])),
  );
  if (name !== "custom-provider-http")
    same(
      "Codex nesting",
      calls.filter(({ parent }) => !parent),
      [],
    );
}

function checkSources({ name, truth, wire }, contexts, has, same) {
  const { rounds } = contexts.session;
  const last = contexts.of(rounds.at(-1));
  // Another provider's requests have no labels, and a hook's context no marker.
  const isUnlabelled = name === "custom-provider-http" && !has("transcript");
  const kindsOf = (mark) =>
    [...new Set(last.pieces.filter(({ text }) => mark.test(text)).map(({ source }) => source.kind))].sort();
  for (const [mark, kind] of MARKS) {
    const expected = kind === "hook" && isUnlabelled ? ["hook", "unknown"] : [kind];
    if (kind !== "tool_result" || kindsOf(mark).length > 0) same("Codex sources", kindsOf(mark), expected);
  }
  // Search finds the round in which a text entered by these lengths.
  same(
    "Codex contexts",
    rounds.map(({ history }) => history.length),
    rounds.map((round) => contexts.of(round).messages.length),
  );
  const placeOf = (mark) => {
    const { text, source } = last.pieces.find(({ text }) => text.includes(mark));
    return `${source.path}:${source.line + text.slice(0, text.indexOf(mark)).split("\n").length - 1}`;
  };
  same("Codex sources", ["MARK-GLOBAL", "MARK-AGENTS"].map(placeOf), [
    "/home/dev/.codex/AGENTS.md:1",
    "/home/dev/shop/AGENTS.md:2",
  ]);
  // Codex adapts the base prompt that it logs to the tools of this model.
  const from = Number(name === "custom-provider-http" && !has("wire"));
  const said = (items) =>
    items.slice(from).map((item) => [item.type, item.role, item.content, item.output, item.call_id]);
  if (wire.length > 0)
    same(
      "Codex contexts",
      rounds.map((round) => said(contexts.of(round).messages)),
      truth.map(({ input }) => said(input)),
    );
}

function checkSession(capture, contexts, has, same) {
  const { session } = contexts;
  const { truth } = capture;
  same(
    "Codex turns",
    session.turns.length,
    new Set(truth.filter(({ kind }) => kind === "main").map(({ turn_id }) => turn_id)).size,
  );
  checkCalls(capture.name, session, has, same);
  if (!["wire", "transcript", "otel"].some(has)) return;
  same(
    "Codex rounds and usage",
    session.rounds.map(({ usage }) => usage),
    truth.map(({ usage }) => usage),
  );
  same("Codex rounds and usage", session.usage, totalUsage(truth.map(({ usage }) => usage)));
  if (!has("wire") && !has("transcript")) return;
  same(
    "Codex kinds",
    session.rounds.map(({ kind }) => kind),
    truth.map(({ kind }) => kind),
  );
  same("Codex ends", session.rounds.filter(({ end }) => end?.overruledBy).length, 1);
  checkSources(capture, contexts, has, same);
}

async function play(evidence, check) {
  const sandbox = new Sandbox();
  const store = openStore(sandbox.data);
  for (const item of evidence) storeEvidence(store, item);
  catchUp(store);
  const column = (query) => store.$client.prepare(query).pluck().all();
  const result = check(store, column("select id from sessions"), column("select message from problems"));
  store.$client.close();
  await sandbox.dispose();
  await setImmediate();
  return result;
}

export async function checkCodex(root, tally) {
  const withoutRefs = (session) => JSON.stringify(session, (key, value) => (/^refs?$/.test(key) ? undefined : value));
  for (const capture of readdirSync(root).map((name) => loadCapture(root, name))) {
    const present = ["wire", "otel", "hooks", "transcript"].filter((channel) => capture[channel].length > 0);
    const { session_id } = capture.truth[0];
    const pairs = present.flatMap((a, index) => present.slice(index + 1).map((b) => [a, b]));
    const all = present.flatMap((channel) => capture[channel]);
    const passes = [
      ...[...present.map((channel) => [channel]), ...(present.length > 2 ? pairs : [])].map((channels) => [channels]),
      [present, [...all, ...capture.traces]],
      [present, shuffled([...all, ...shuffled(all, "repeats").slice(0, all.length / 4)], process.env.SEED ?? "1")],
    ];
    const made = [];
    for (const [channels, evidence = channels.flatMap((channel) => capture[channel])] of passes) {
      const same = (what, got, expected) =>
        tally.require(
          what,
          isDeepStrictEqual(got, expected),
          `${capture.name} [${channels}] ${JSON.stringify(got).slice(0, 400)}`,
        );
      await play(evidence, (store, sessions, problems) => {
        same("Codex sessions", [sessions, problems], [[session_id], []]);
        const contexts = loadContexts(store, session_id);
        checkSession(capture, contexts, (channel) => channels.includes(channel), same);
        same("no false drift", contexts.session.drift?.signs ?? [], []);
        made.push(withoutRefs(contexts.session));
      });
    }
    tally.require("same as in order", made.at(-1) === made.at(-2), capture.name);
  }
}
