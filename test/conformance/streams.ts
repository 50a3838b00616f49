// The captures' stream-json output: alone, and beside the same sessions' transcripts and requests.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { totalUsage } from "../../core/model/usage";
import { captureNames, lines } from "./captures";
import { checkCapture } from "./checks";
import { checkCosts } from "./costs";
import { withSessions } from "./scratch-store";

function exchangeOf({ t0, t1 = t0, request, response }) {
  const isWhole = ["complete", "eof", "sse-error"].includes(response.end);
  return {
    meta: {
      kind: "exchange",
      method: request.method,
      path: request.path,
      requestHeaders: Object.entries(request.headers),
      status: response.status,
      responseHeaders: Object.entries(response.headers),
      startedAt: t0,
      endedAt: t1,
      end: isWhole ? "complete" : "upstream_closed",
    },
    body: Buffer.from(request.body),
    reply: Buffer.from(response.body),
  };
}

function outline(sessions) {
  return sessions
    .toSorted((a, b) => a.id.localeCompare(b.id))
    .map(({ id, usage, counts, rounds }) => ({
      id,
      usage,
      turns: counts.turns,
      calls: counts.toolCalls,
      rounds: rounds.map((round) => round.id).sort(),
    }));
}

function checkStreamedCosts(root, tally) {
  for (const name of captureNames(join(root, "captures")).filter((name) => name.endsWith("/prices"))) {
    const path = join(root, "captures", name, "stream.jsonl");
    const capture = { name, truth: { scenario: "prices" }, stream: lines(path) };
    withSessions([path], (sessions) => checkCosts(capture, sessions, tally));
  }
}

export function checkStreams(root, tally) {
  checkStreamedCosts(root, tally);
  const captures = join(root, "captures", "claude-code");
  for (const name of readdirSync(captures).filter((name) => existsSync(join(captures, name, "stream.jsonl")))) {
    const [stream, transcripts] = ["stream.jsonl", "transcript"].map((file) => join(captures, name, file));
    const truth = JSON.parse(readFileSync(join(captures, name, "truth.json"), "utf8"));
    const wire = lines(join(captures, name, "api.jsonl")).map(exchangeOf);
    const same = (what, got, expected) =>
      tally.require(what, isDeepStrictEqual(got, expected), `${name}: ${JSON.stringify([got, expected])}`);
    const sent = withSessions(wire, outline);

    withSessions([stream], (sessions, _store, problems) => {
      same("no problems", problems, []);
      checkCapture({ name, truth, stream: [stream] }, sessions, ["stream"], tally);
      const [got, expected] = [sessions, sent].map((own) => totalUsage(own.map(({ usage }) => usage)));
      // The client counts a response that broke off in its own way.
      if (!truth.requests.some(({ fault }) => fault)) same("usage", got, expected);
      const started = truth.requests.filter(({ lane, fault }) => lane === "main" && !fault);
      const ids = new Set(sessions.flatMap(({ rounds }) => rounds.map(({ id }) => id)));
      same(
        "main rounds",
        started.filter(({ request_id }) => !ids.has(request_id)),
        [],
      );
    });
    // The proxy does not see a turn that has no request.
    const requestsOf = (sessions) =>
      sessions.filter(({ rounds }) => rounds.length > 0).map(({ turns, ...rest }) => rest);
    same("counted once with requests", requestsOf(withSessions([stream, ...wire], outline)), requestsOf(sent));
    if (!existsSync(transcripts)) continue;
    same(
      "counted once with transcripts",
      withSessions([stream, transcripts], outline),
      withSessions([transcripts], outline),
    );
  }
}
