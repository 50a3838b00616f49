// A scripted Messages API that refuses an edited history where the provider's documentation says that it would.

import { hash } from "node:crypto";
import { recordingServer } from "./http";
import { eventStream, modelMessage, say } from "./model";

const blocksOf = ({ content }) => (typeof content === "string" ? [say(content)] : content);
const idsOf = (message, field) => (message ? blocksOf(message).flatMap((block) => block[field] ?? []) : []).sort();

/** Of all that stands before a message. Cache markers may move. */
function signature({ system, tools, messages }, index) {
  const prefix = [system, tools, messages.slice(0, index).map(blocksOf)];
  return hash(
    "sha256",
    JSON.stringify(prefix, (key, value) => (key === "cache_control" ? undefined : value)),
  );
}

function faultIn(request) {
  if (JSON.stringify(request).split('"cache_control"').length > 5) return "too many cache markers";
  for (const [index, message] of request.messages.entries()) {
    const blocks = blocksOf(message);
    if (blocks.length === 0 || blocks.some(({ text }) => text?.trim() === "")) return `messages.${index} is empty`;
    if (blocks.some((block) => block.type === "thinking" && block.signature !== signature(request, index)))
      return `messages.${index}: invalid signature`;
    if (String(idsOf(message, "id")) !== String(idsOf(request.messages[index + 1], "tool_use_id")))
      return `messages.${index}: a call lacks its result`;
  }
}

/** Opens with a signed thinking block, in the place of an empty text. */
function thoughtfulStream(message, signed) {
  return eventStream({ ...message, content: [say(""), ...message.content] })
    .replace(JSON.stringify(say("")), JSON.stringify({ type: "thinking", thinking: "", signature: "" }))
    .replace('"text_delta","text":""', `"signature_delta","signature":"${signed}"`);
}

/** It thinks before each answer, which is `answer(request, body)`. */
export async function strictProvider(answer) {
  const server = await recordingServer(({ url, body }, response) => {
    if (!/\/v1\/messages(\?|$)/.test(url)) return response.writeHead(404).end();
    const [request, number] = [JSON.parse(body), server.requests.length];
    const message = faultIn(request);
    if (message) return response.writeHead(400).end(JSON.stringify({ type: "error", error: { message } }));
    const reply = modelMessage(number, answer(request, String(body)), request.model);
    response.writeHead(200, { "request-id": `req_${number}`, "content-type": "text/event-stream" });
    response.end(thoughtfulStream(reply, signature(request, request.messages.length)));
  });
  return server;
}
