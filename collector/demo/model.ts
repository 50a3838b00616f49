// A model on loopback that speaks the Messages protocol, and answers with what it is cued to.

import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Cue, ModelMessage } from "../clients/stage";
import { listen, stop } from "../http/loopback";
import type { Service } from "../proxy";

export function eventStream({ content, stop_reason, usage, ...message }: ModelMessage): string {
  const events = [
    {
      type: "message_start",
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    ...content.flatMap((block, index) => {
      const [opening, delta] =
        block.type === "text"
          ? [{ text: "" }, { type: "text_delta", text: block.text }]
          : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...opening } },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

export async function startModel(nextCue: () => Cue | undefined): Promise<Service> {
  const server = createServer(async (request, response) => {
    await buffer(request);
    const cue = nextCue();
    if (!cue) response.writeHead(404).end();
    else
      response
        .writeHead(200, { "request-id": cue.requestId, "content-type": "text/event-stream" })
        .end(eventStream(cue.message));
  });
  return { url: await listen(server, { number: 0, name: "scripted model" }), close: () => stop(server) };
}
