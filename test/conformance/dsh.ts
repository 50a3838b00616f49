// The capture of the DeepSeek Harness: each channel alone, all together, and shuffled.

import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { maskRequestHeaders } from "../../collector/proxy/headers";
import { loadContexts } from "../../db/sessions/contexts";
import { shuffled } from "../support/random";
import { lines } from "./captures";
import { withSessions } from "./scratch-store";

/** By what the scenario did: a plain command, a read, a plugin's refusal, the sandbox's, and an escalation. */
const DECISIONS = [
  ["ran", "builtin_default"],
  ["ran", "builtin_default"],
  ["denied", "plugin"],
  ["denied", "sandbox"],
  ["denied", "no_approver"],
];
const MARKS = {
  "MARK-AGENTS": ["instructions", "AGENTS.md", 2],
  "MARK-NESTED": ["instructions", "data/AGENTS.md", 1],
  "MARK-SKILL": ["skill"],
  "MARK-DENY": ["tool_result"],
};

function exchangeOf({ at, request, response }) {
  const startedAt = Date.parse(at);
  return {
    meta: {
      kind: "exchange",
      method: "POST",
      path: request.url,
      requestHeaders: maskRequestHeaders(Object.entries(request.headers)),
      status: response.status,
      responseHeaders: Object.entries(response.headers),
      startedAt,
      endedAt: startedAt + 5,
      end: "complete",
    },
    body: Buffer.from(JSON.stringify(request.body)),
    reply: Buffer.from(response.body),
  };
}

function usageOf({ response }) {
  const { usage } = JSON.parse(response.body.match(/^data: (.*"usage".*)$/m)[1]);
  const cacheRead = usage.prompt_tokens_details.cached_tokens;
  return { input: usage.prompt_tokens - cacheRead, output: usage.completion_tokens, cacheRead, cacheWrite: 0 };
}

export function checkDsh(root, tally) {
  const folder = join(root, "captures", "dsh");
  const wire = lines(join(folder, "api.jsonl"));
  const loop = wire.filter(({ request }) => request.body.tools);
  const channels = {
    wire: wire.map(exchangeOf),
    otel: lines(join(folder, "otlp-logs.jsonl")).map(({ body }) => ({
      meta: { kind: "otlp", signal: "logs", encoding: "json" },
      body: Buffer.from(JSON.stringify(body)),
    })),
    log: [join(folder, "sessions")],
    "log and a copy": [join(folder, "sessions"), join(folder, "session.decoded.jsonl")],
  };
  const all = Object.values(channels).flat();
  const passes = { ...channels, all, shuffled: shuffled([...all, ...all], process.env.SEED ?? "1") };
  let inOrder = "";

  for (const [pass, items] of Object.entries(passes)) {
    const same = (name, got, expected) =>
      tally.require(name, isDeepStrictEqual(got, expected), `dsh, ${pass}: ${JSON.stringify(got)?.slice(0, 400)}`);
    const check = (sessions, store, problems) => {
      const id = wire[0].request.headers["x-deepseek-harness-session-id"];
      same("one session", [problems, sessions.map((session) => [session.id, session.harness])], [[], [[id, "dsh"]]]);
      const [session] = sessions;
      const rounds = session.rounds.filter(({ kind }) => kind === "main");
      same("rounds", [session.turns.length, rounds.length], [1, loop.length]);
      same("side requests", session.rounds.length, session.channels.includes("wire") ? wire.length : loop.length);
      same(
        "usage",
        rounds.map((round) => round.usage),
        loop.map(usageOf),
      );
      same(
        "deciders",
        rounds.flatMap((round) => round.toolCalls).map(({ outcome, decision }) => [outcome, decision.mechanism]),
        DECISIONS.map(([outcome, by]) => [outcome, pass === "wire" && by === "builtin_default" ? "unknown" : by]),
      );
      same("turn ends", rounds.at(-1).end?.mechanism, "end_turn");
      const contexts = loadContexts(store, id);
      for (const [index, round] of rounds.entries()) {
        const { messages, tools } = loop[index].request.body;
        const context = contexts.of(round);
        same("rebuilt as on the wire", [context.messages, context.tools], [messages, tools]);
        same("history", round.history, { length: messages.length, extends: index > 0 });
      }
      for (const [mark, [kind, file, line]] of Object.entries(MARKS)) {
        const { text, source } = contexts.of(rounds.at(-1)).pieces.find((piece) => piece.text.includes(mark));
        const found = source.line && source.line + text.slice(0, text.indexOf(mark)).split("\n").length - 1;
        const path = file && pass !== "wire" ? `${session.project}/${file}` : file;
        same("sent marks traced", [source.kind, source.path, found], [kind, path, line]);
      }
      const replay = JSON.stringify(session, (key, value) => (key === "refs" || key === "ref" ? undefined : value));
      if (pass === "all") inOrder = replay;
      if (pass === "shuffled") same("same as in order", replay, inOrder);
    };
    withSessions(items, check, pass === "shuffled");
  }
}
