// Plays captures into a real `reins serve`, over its sockets.

import { listening, postJson, send } from "../support/http";
import { shuffled } from "../support/random";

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
    otel: async ({ path, headers, body }) => (await send(server.otlp + path, { headers, body })).status === 200,
    hooks: async ({ payload }) => (await postJson(`${server.otlp}/hooks/claude-code`, payload)).text === "",
    transcript: async ({ path }) => (await sandbox.reins(["import", path])).code === 0,
  };
  const inOrder = captures.flatMap((capture) =>
    channels
      .flatMap((channel) => capture[channel].map((item) => ({ capture, channel, item })))
      .sort((a, b) => a.item.at - b.item.at),
  );
  const repeats = shuffled(inOrder, `${seed} repeats`).slice(0, inOrder.length / 4);
  const faults = [];
  for (const { capture, channel, item } of seed === undefined ? inOrder : shuffled([...inOrder, ...repeats], seed)) {
    if (!(await players[channel](item))) faults.push(`${capture.name}: a ${channel} item was refused or altered`);
  }
  const { code, stderr } = await server.stop();
  upstream.close();
  // The pointers in a protobuf export cannot be moved, and Reins rightly declines to follow them.
  const complaints = stderr.replace(/^.*pass that folder as --otel-bodies\.\n/gm, "");
  if (code !== 0 || complaints) faults.push(`reins serve ended with ${code}: ${stderr}`);
  return faults;
}
