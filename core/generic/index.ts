// Any other program: one that talks to a model through the proxy, or whose telemetry follows a convention.

import { header } from "../evidence";
import { operationOf, readOperation } from "../gen-ai";
import type { Harness } from "../harness";
import { text } from "../json";
import { preview } from "../text";
import { conversationOf } from "../ties";
import { MAIN_THREAD, UNKNOWN_DECISION } from "../vocabulary";
import { PROTOCOLS } from "../wire/protocols";
import { describeCall } from "./actions";
import { splitReminders } from "./reminders";
import { sidePurpose } from "./side-requests";

/** Not every protocol marks an error, and a session's harness may know a refusal by its first words. */
const RESULT_HEAD = 200;

/** The last text that the user wrote. */
export function promptFinder(split: Harness["splitText"]): Harness["findPrompt"] {
  return (texts) => {
    const typed = texts.flatMap((text) => split(text, "user")).findLast(({ source }) => source.kind === "user");
    return typed && { text: typed.text, preview: preview(typed.text), origin: "unknown" };
  };
}

const splitText: Harness["splitText"] = (text, role) =>
  role === "system" ? [{ text, source: { kind: "system_prompt" } }] : splitReminders(text);

export const genericHarness: Harness = {
  name: "unknown",
  title: "the client",

  identifyCaller({ path, requestHeaders }, body) {
    if (!PROTOCOLS.some(({ isOwn }) => isOwn(path)) || conversationOf(body) === undefined) return undefined;
    const purpose = sidePurpose(body);
    const session = text(header(requestHeaders, "x-session-id"));
    return { session, thread: MAIN_THREAD, kind: purpose ? "auxiliary" : "main", purpose, claims: [] };
  },

  splitText,
  findPrompt: promptFinder(splitText),

  readResult: (call, content, isError) => [
    {
      type: "result",
      call,
      isError: isError || undefined,
      errorHead: content.slice(0, RESULT_HEAD),
      asSent: true,
      content,
    },
  ],

  describeCall,

  decideCall: ({ hasResult }) => ({ outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION }),

  readTelemetry: (record, part) => readOperation(genericHarness, operationOf(record), record, part),
};
