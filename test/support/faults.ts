// What the fault tests share: an agent's calls, and ways to break Reins from outside.

import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { openStore } from "../../db/store/open";
import { hooked, requestBody, SESSION } from "./evidence";
import { closedAfter } from "./fixtures";
import { listening, send } from "./http";
import { eventStream, modelMessage, say } from "./model";

const answer = (round) => eventStream(modelMessage(round, [say(`Answer ${round}`)]));

/** A model that keeps nothing, and answers with the round that the request names. */
export function forgetfulModel() {
  return closedAfter(
    listening((request, response) => {
      const round = Number(request.headers["x-round"]);
      request.resume().on("end", () => {
        response.writeHead(200, { "request-id": `req_${round}`, "content-type": "text/event-stream" });
        response.end(answer(round));
      });
    }),
  );
}

/** Asks through the proxy, and expects the model's answer unchanged. */
export async function ask(proxy, round, { session = SESSION, content = `Question ${round}`, body, headers } = {}) {
  const got = await send(`${proxy}/v1/messages`, {
    headers: { "x-claude-code-session-id": session, "x-round": round, ...headers },
    body: body ?? requestBody([{ role: "user", content }]),
  });
  expect(got).toMatchObject({ status: 200, text: answer(round), complete: true });
}

export async function hook(receiver, event, fields) {
  const got = await send(`${receiver}/hooks/claude-code`, { body: hooked(0, event, fields).body });
  expect(got).toMatchObject({ status: 200, text: "" });
}

/** A connection of the test's own. */
export function connection(sandbox) {
  const store = openStore(sandbox.data);
  onTestFinished(() => store.$client.close());
  return store;
}

export const roundIds = (session) => session?.rounds.map(({ id }) => id);

/** Node loads this script in each of Reins' processes and threads. */
export function preloading(sandbox, script) {
  sandbox.write("preload.cjs", script);
  return { NODE_OPTIONS: `--require ${JSON.stringify(join(sandbox.root, "preload.cjs"))}` };
}
