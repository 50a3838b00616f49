// A model on loopback that speaks the Messages protocol, and answers with what it is cued to.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import type { Cue, ModelMessage } from "../clients/stage";
import { listen, stop } from "../http/loopback";
import type { Service } from "../proxy";
import { Recall } from "./recall";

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

export interface ScriptedModel extends Service {
  /** While it gives no cue, the model answers as it did in the story. */
  nextCue(): Cue | undefined;
}

export async function startModel(): Promise<ScriptedModel> {
  const recall = new Recall();
  const server = createServer(async (request, response) => {
    // An experiment that is stopped hangs up.
    const body = await text(request).catch(() => "");
    const cue = model.nextCue();
    if (cue) recall.keep(body, cue);
    const message = cue?.message ?? recall.answer(body);
    const headers = { ...(cue && { "request-id": cue.requestId }), "content-type": "text/event-stream" };
    if (message) response.writeHead(200, headers).end(eventStream(message));
    else response.writeHead(404).end();
  });
  const model: ScriptedModel = {
    url: await listen(server, { number: 0, name: "scripted model" }),
    close: () => stop(server),
    nextCue: () => undefined,
  };
  return model;
}
