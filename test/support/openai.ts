// A scripted model's answers in OpenAI's two protocols. Blocks are those of model.ts, and usage is the same as there.

import { recordingServer } from "./http";
import { eventStream, modelMessage, say } from "./model";

const sse = (events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");
const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

function counts({ usage }) {
  const input = usage.input_tokens + usage.cache_read_input_tokens;
  return {
    input,
    output: usage.output_tokens,
    cached: { cached_tokens: usage.cache_read_input_tokens },
    total: input + usage.output_tokens,
  };
}

export function chatReply(message, isStreamed) {
  const { input, output, cached, total } = counts(message);
  const head = { id: message.id.replace("msg_", "chatcmpl-"), model: message.model, created: 1 };
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: total, prompt_tokens_details: cached };
  const content = message.content.map(({ text = "" }) => text).join("");
  const calls = message.content
    .filter(({ type }) => type === "tool_use")
    .map(({ id, name, input }) => ({ id, type: "function", function: { name, arguments: JSON.stringify(input) } }));
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  if (!isStreamed) {
    const said = { role: "assistant", content, ...(calls.length > 0 && { tool_calls: calls }) };
    return JSON.stringify({
      ...head,
      object: "chat.completion",
      usage,
      choices: [{ index: 0, finish_reason, message: said }],
    });
  }
  const deltas = [
    ...halves(content).map((part) => ({ role: "assistant", content: part })),
    ...calls.flatMap(({ function: { name, arguments: written }, ...call }, index) => [
      { tool_calls: [{ index, ...call, function: { name, arguments: "" } }] },
      ...halves(written).map((part) => ({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
  ];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage },
  ];
  return `${sse(chunks.map((chunk) => ({ ...head, object: "chat.completion.chunk", ...chunk })))}data: [DONE]\n\n`;
}

/** A call whose input is a string is a custom tool's. */
function itemOf(block, id) {
  const { type, text, name, input } = block;
  if (type === "text")
    return {
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      content: [{ type: "output_text", text, annotations: [] }],
    };
  if (type !== "tool_use") return block;
  const call = { id: `fc_${id}`, call_id: block.id, name };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(input) };
}

export function responsesReply(message, isStreamed) {
  const { input, output, cached, total } = counts(message);
  const id = message.id.replace("msg_", "resp_");
  const items = message.content.map((block, index) => itemOf(block, `${id}_${index}`));
  const head = { id, object: "response", created_at: 1, model: message.model };
  const usage = { input_tokens: input, input_tokens_details: cached, output_tokens: output, total_tokens: total };
  const response = { ...head, status: "completed", output: items, usage };
  if (!isStreamed) return JSON.stringify(response);
  const eventsOf = (item, output_index) => {
    const [kind, whole, blank] =
      {
        message: ["output_text", item.content?.[0]?.text, { content: [] }],
        function_call: ["function_call_arguments", item.arguments, { arguments: "" }],
        custom_tool_call: ["custom_tool_call_input", item.input, { input: "" }],
      }[item.type] ?? [];
    const place = { output_index, item_id: item.id, content_index: 0 };
    return [
      { type: "response.output_item.added", output_index, item: { ...item, ...blank } },
      ...(kind ? halves(whole) : []).map((delta) => ({ type: `response.${kind}.delta`, ...place, delta })),
      ...(item.arguments ? [{ type: `response.${kind}.done`, ...place, name: item.name, arguments: whole }] : []),
      { type: "response.output_item.done", output_index, item },
    ];
  };
  return sse([
    { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
    ...items.flatMap(eventsOf),
    { type: "response.completed", response },
  ]);
}

export const REPLIES = {
  "/messages": (message, isStreamed) => (isStreamed ? eventStream(message) : JSON.stringify(message)),
  "/chat/completions": chatReply,
  "/responses": responsesReply,
};

/** Like `scriptedModel`, in whichever protocol it is asked. A step that is a function is given the request. */
export function anyProtocolModel(script) {
  let round = 0;
  return recordingServer(async ({ url, body, headers }, response) => {
    // At any other status, Codex goes on trying its WebSocket for seconds.
    if (headers.upgrade) return response.writeHead(426).end();
    const reply = Object.entries(REPLIES).find(([path]) => url.split("?")[0].endsWith(path))?.[1];
    if (!reply || body.length === 0) return response.writeHead(404).end();
    const number = ++round;
    const step = script[number - 1] ?? [say("The script has ended.")];
    const request = JSON.parse(body);
    const message = modelMessage(number, typeof step === "function" ? await step(request) : step, request.model);
    response.writeHead(200, {
      [reply === REPLIES["/messages"] ? "request-id" : "x-request-id"]: `req_${number}`,
      "content-type": request.stream ? "text/event-stream" : "application/json",
    });
    response.end(reply(message, request.stream));
  });
}
