// Any other program that talks to a model through the proxy.

import { otherAction } from "../actions";
import type { Harness } from "../harness";
import { preview } from "../text";
import { conversationOf } from "../ties";
import { MAIN_THREAD, UNKNOWN_DECISION } from "../vocabulary";
import { PROTOCOLS } from "../wire/protocols";

export const genericHarness: Harness = {
  name: "unknown",
  title: "the client",

  identifyCaller(exchange, body) {
    const isUnderstood = PROTOCOLS.some(({ isOwn }) => isOwn(exchange.path)) && conversationOf(body) !== undefined;
    return isUnderstood ? { thread: MAIN_THREAD, kind: "main", claims: [] } : undefined;
  },

  splitText: (text, role) => [{ text, source: { kind: role === "system" ? "system_prompt" : "user" } }],

  findPrompt(texts) {
    const text = texts.at(-1);
    return text === undefined ? undefined : { text, preview: preview(text), origin: "unknown" };
  },

  readResult: (call, text, isError) => [{ type: "result", call, isError, asSent: true, content: text }],

  describeCall: (_tool, input) => otherAction(input),

  decideCall: ({ hasResult }) => ({ outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION }),
};
