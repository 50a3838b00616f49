// LangChain's messages, as its instrumentations serialise them. Only these have the ids of calls and responses.

import { structured, toMessage } from "../../protocols/gen-ai/messages";
import { isObject, type JsonObject, list, object, text } from "../../util/json";

const ROLE_IN_NAME = /^(system|ai|assistant|tool)/i;

function fieldsOf(message: unknown): JsonObject {
  if (Array.isArray(message)) return { role: message[0], content: message[1] };
  if (!isObject(message)) return { role: "user", content: message };
  const fields = object(message.kwargs ?? message.data ?? message);
  const name = text(fields.role ?? list(message.id).at(-1) ?? message.type) ?? "";
  return { ...fields, role: name.match(ROLE_IN_NAME)?.[0].toLowerCase() ?? "user" };
}

/** In the Messages shape. */
export function langChainMessage(message: unknown): JsonObject {
  return toMessage(fieldsOf(message));
}

/** The messages of a graph's state, of an update to it, or of a model's batch of one. */
export function stateMessages(value: unknown): JsonObject[] {
  const state = object(structured(value));
  const { messages = [] } = object(state.update ?? state);
  const all = Array.isArray(messages) ? messages : [messages];
  const isBatch = Array.isArray(all[0]) && isObject(all[0][0]);
  return (isBatch ? list(all[0]) : all).map(langChainMessage);
}

export function generationIn(value: unknown): { message: JsonObject; response?: string; finish?: string } | undefined {
  const { message } = object(list(list(object(structured(value)).generations)[0])[0]);
  if (!message) return undefined;
  const { id, response_metadata } = fieldsOf(message);
  const about = object(response_metadata);
  const response = text(about.id ?? id);
  return {
    message: langChainMessage(message),
    // LangChain makes up an id where the provider's did not reach it.
    response: /^(lc_)?run-/.test(response ?? "") ? undefined : response,
    finish: text(about.finish_reason ?? about.stop_reason),
  };
}
