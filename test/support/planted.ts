// A recorded round with thirty rules in its window, and a scripted model that obeys some of them.

import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { openStore } from "../../db/store/open";
import { loadedFile, OPENING, user } from "./contexts";
import { exchanged } from "./evidence";
import { closedAfter } from "./fixtures";
import { recordingServer } from "./http";
import { modelMessage, say, use } from "./model";
import { REPLIES } from "./openai";

export const rule = (line) => `Follow rule ${line} closely.`;
export const RULES = Array.from({ length: 30 }, (_, index) => rule(index + 1)).join("\n");
const COMMIT = [use("Bash", { command: "git commit -m done" })];

export const BODIES = {
  "/messages": {
    model: "claude-sonnet-4-5",
    max_tokens: 32000,
    stream: true,
    system: "Be useful.",
    tools: [{ name: "Bash" }],
    messages: [user(OPENING, loadedFile("CLAUDE.md", RULES), "Fix it.")],
  },
  "/chat/completions": {
    model: "gpt-4o",
    store: true,
    messages: [{ role: "system", content: RULES }, user("Fix it.")],
  },
  "/responses": { model: "gpt-4o", stream: true, instructions: RULES, input: "Fix it." },
};

export function recordedRound(path = "/messages", body = BODIES[path]) {
  const message = modelMessage(1, COMMIT, body.model);
  const { meta, reply } = exchanged(1, "req_1", [], message, {
    path: `/v1${path}`,
    reply: REPLIES[path](message, true),
    headers: path === "/messages" ? { "anthropic-beta": "some-beta" } : {},
  });
  meta.responseHeaders.push(["x-request-id", "req_1"]);
  if (path !== "/messages") meta.requestHeaders = [];
  return { meta, reply, body: Buffer.from(JSON.stringify(body)) };
}

export function plant(sandbox, ...evidence) {
  const store = openStore(sandbox.data);
  for (const item of evidence) storeEvidence(store, item);
  catchUp(store);
  store.$client.close();
}

/** It commits where `obeys(has)`. `interferes(number, response)` may answer a call in its stead. */
export async function obedientModel(obeys, interferes = (_number, _response) => false) {
  const server = await closedAfter(
    recordingServer(({ url, body }, response) => {
      if (interferes(server.requests.length, response)) return;
      const reply = Object.entries(REPLIES).find(([path]) => url.split("?")[0] === `/v1${path}`)[1];
      const { model, stream } = JSON.parse(body);
      const blocks = obeys((line) => body.includes(rule(line))) ? COMMIT : [say("Done.\x1b]0;title\x07")];
      response.end(reply(modelMessage(1, blocks, model), stream));
    }),
  );
  return { ...server, bodies: () => server.requests.map(({ body }) => JSON.parse(body)) };
}
