// The texts of a fact that the search index holds.

import { harnessNamed } from "../../harnesses";
import { inputText } from "../../model/actions";
import type { Fact } from "../../model/facts";
import { repeatedCount } from "../../protocols/wire/anthropic-messages";
import { requestPieces } from "../../protocols/wire/pieces";
import { protocolNamed, requestOf } from "../../protocols/wire/protocols";
import { parsedBody } from "../../protocols/wire/sent-body";
import { type JsonObject, object, objects } from "../../util/json";

/** `given` is anything that the model was given, and `file` a file of its harness. The others can be searched for by name. */
export type TextKind = "given" | "file" | "prompt" | "answer" | "call";

function bodyTexts(body: unknown, harness: string): string[] {
  const whole = { splitText: (text: string) => [{ text, source: { kind: "unknown" as const } }] };
  return requestPieces(object(body), harnessNamed(harness), whole).map(({ text }) => text);
}

/** The index lists every such fact that has a text, so `why` need not read the others. */
export const isRow = ({ type }: Fact): boolean => type === "entry" || type === "blob" || type === "hook";

/** The system prompt may have parts that change with every request. */
function addedPart({ system, messages }: JsonObject): JsonObject {
  return { system, messages: objects(messages).slice(repeatedCount(objects(messages))) };
}

/** With `isAddition`, a request gives none of the texts of the request that it adds to. */
export function searchableTexts(fact: Fact, isAddition = false): { kind: TextKind; text: string }[] {
  const as = (kind: TextKind, texts: (string | undefined)[] = []): { kind: TextKind; text: string }[] =>
    texts.flatMap((text) => (text ? { kind, text } : []));
  switch (fact.type) {
    case "request": {
      const body = protocolNamed(fact.protocol).asMessages(object(parsedBody(fact.content)));
      const given = bodyTexts(isAddition ? addedPart(body) : body, fact.harness);
      return [...as("prompt", [fact.content?.prompt]), ...as("given", given)];
    }
    case "entry":
      if (fact.protocol) {
        const [messages = [], tools] = fact.messages === 0 ? [[], fact.content] : [fact.content];
        return as("given", bodyTexts(requestOf(fact.protocol, messages, tools).body, fact.harness));
      }
      return as("given", bodyTexts({ messages: [{ role: fact.role, content: fact.content }] }, fact.harness));
    case "blob":
      return as("given", bodyTexts({ messages: [fact.content], ...object(fact.content) }, fact.harness));
    case "injection":
      return as("given", [fact.content]);
    case "hook":
      return as("given", [fact.content?.stdout, fact.content?.stderr]);
    case "snapshot":
      return as(
        "file",
        fact.content?.map((file) => file.text),
      );
    case "prompt":
      return as("prompt", [fact.content]);
    case "output":
    case "answer":
      return as(
        "answer",
        fact.content?.map((block) => (block.type === "text" ? block.text : undefined)),
      );
    case "call":
      return as("call", [fact.content === undefined ? undefined : inputText(fact.content)]);
    default:
      return [];
  }
}
