// A scripted model that speaks the Messages protocol on loopback.

import { eventStream } from "../../collector/demo/model";
import { recordingServer } from "./http";

export { eventStream };

export const say = (text) => ({ type: "text", text });
export const use = (name, input, id?) => ({ type: "tool_use", name, input, id });

/** Round n uses 10 input tokens, 20 output tokens, 100 written to the cache and 1000 × (n − 1) read from it. */
export function modelMessage(round, blocks, model = "claude-sonnet-4-5") {
  const content = blocks.map((block, index) =>
    block.type === "tool_use" ? { ...block, id: block.id ?? `toolu_${round}_${index}` } : block,
  );
  return {
    id: `msg_${round}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: content.some((block) => block.type === "tool_use") ? "tool_use" : "end_turn",
    usage: {
      input_tokens: 10,
      output_tokens: 20,
      cache_creation_input_tokens: 100,
      cache_read_input_tokens: 1000 * (round - 1),
    },
  };
}

/** Answers the nth request with the nth list of blocks, or with what that function resolves to. */
export function scriptedModel(script) {
  let round = 0;
  return recordingServer(async ({ url, body }, response) => {
    if (!/\/v1\/messages(\?|$)/.test(url)) return response.writeHead(404).end();
    const number = ++round;
    const step = script[number - 1] ?? [say("The script has ended.")];
    const request = JSON.parse(body);
    const message = modelMessage(number, typeof step === "function" ? await step() : step, request.model);
    response.writeHead(200, {
      "request-id": `req_${number}`,
      "content-type": request.stream ? "text/event-stream" : "application/json",
    });
    response.end(request.stream ? eventStream(message) : JSON.stringify(message));
  });
}
