// Any other program that speaks the Messages protocol through the proxy.

import { otherAction } from "../actions";
import { digest } from "../digest";
import type { Harness } from "../harness";
import { objects } from "../json";
import { preview } from "../text";
import { MAIN_THREAD, UNKNOWN_DECISION } from "../vocabulary";
import { isMessagesPath, messageHash } from "../wire/anthropic-messages";

export const genericHarness: Harness = {
  name: "unknown",
  title: "the client",

  identifyCaller(exchange, body) {
    const [opening] = objects(body.messages);
    if (!opening || !isMessagesPath(exchange.path)) return undefined;
    // With no session id, requests that open with the same message are taken for one conversation.
    return { session: `api-${digest(messageHash(opening))}`, thread: MAIN_THREAD, kind: "main", claims: [] };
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
