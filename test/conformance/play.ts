// Plays captures into a real `reins serve`, over its sockets.

import { listening, send as sendBy } from "../support/http";
import { shuffled } from "../support/random";
import { json } from "./in-process";

/** An import holds this process up, and a connection that was kept open may have timed out meanwhile. */
const send = (url, options) => sendBy(url, { ...options, agent: false });
const JSON_TYPE = { "content-type": "application/json" };

/** Like an exporter, it tries again while the receiver says that it is busy. */
async function exported(url, options, tries = 10) {
  const { status } = await send(url, options);
  return status === 503 && tries > 1 ? exported(url, options, tries - 1) : status;
}

/** Answers each request with the captured response that it is given, broken off as it was then. */
async function replayingUpstream() {
  const state = { response: undefined };
  const server = await listening((request, response) => {
    request.resume().on("end", () => {
      const { status, headers, body, end } = state.response;
      response.writeHead(status, headers);
      if (end === "complete" || end === "eof" || end === "sse-error") response.end(body);
      else response.write(body, () => response.socket.destroy());
    });
  });
  server.server.keepAliveTimeout = 0;
  return { ...server, state };
}

/** Returns what went wrong on the way. */
export async function play(sandbox, captures, { channels, seed, bodyFolder }) {
  const upstream = await replayingUpstream();
  const server = await sandbox.serve(["--upstream", upstream.url, "--no-watch", "--otel-bodies", bodyFolder]);
  const players = {
    async wire({ request, response }) {
      upstream.state.response = response;
      const headers = Object.fromEntries(
        Object.entries(request.headers).filter(([name]) => !/^(host|content-length)$/i.test(name)),
      );
      const got = await send(server.proxy + request.path, { method: request.method, headers, body: request.body });
      return got.status === response.status && got.text === response.body;
    },
    otel: async ({ path, headers, body }) => (await exported(server.otlp + path, { headers, body })) === 200,
    hooks: async ({ payload }) =>
      (await send(`${server.otlp}/hooks/claude-code`, { headers: JSON_TYPE, body: JSON.stringify(payload) })).text ===
      "",
    transcript: async ({ path }) => (await sandbox.json("import", path)).files > 0,
  };
  const inOrder = captures.flatMap((capture) =>
    channels
      .flatMap((channel) => capture[channel].map((item) => ({ capture, channel, item })))
      .sort((a, b) => a.item.at - b.item.at),
  );
  const repeats = shuffled(inOrder, `${seed} repeats`).slice(0, inOrder.length / 4);
  const faults = [];
  for (const { capture, channel, item } of seed === undefined ? inOrder : shuffled([...inOrder, ...repeats], seed)) {
    const outcome = await players[channel](item).catch((error) => error.stack);
    if (outcome !== true) faults.push(`${capture.name}: a ${channel} item was refused or altered ${outcome || ""}`);
  }
  // A server that is stopped derives only for a moment, and takes no snapshot of the sessions that it does not get to.
  // The empty export is answered once all that came before it is stored.
  await exported(`${server.otlp}/v1/logs`, { headers: JSON_TYPE, body: "{}" });
  json(sandbox, "sessions");
  const { code, stderr } = await server.stop();
  upstream.close();
  // The pointers in a protobuf export cannot be moved, and Reins rightly declines to follow them.
  const complaints = stderr.replace(/^.*pass that folder as --otel-bodies\.\n/gm, "");
  if (code !== 0 || complaints) faults.push(`reins serve ended with ${code}: ${stderr}`);
  return faults;
}
