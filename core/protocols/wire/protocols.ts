import type { JsonObject } from "../../util/json";
import { anthropicMessages } from "./anthropic-messages";
import { openAiChat } from "./openai-chat";
import { openAiResponses } from "./openai-responses";
import type { Protocol } from "./protocol";

export const PROTOCOLS: readonly Protocol[] = [anthropicMessages, openAiResponses, openAiChat];

/** A record that names none is in the Messages shape. */
export function protocolNamed(name: string | undefined): Protocol {
  return PROTOCOLS.find((protocol) => protocol.name === name) ?? anthropicMessages;
}

/** A request that holds just these messages and tools of a protocol. */
export function requestOf(
  name: string,
  messages: unknown[],
  tools: unknown[] = [],
): { body: JsonObject; sent: ReturnType<Protocol["partsOf"]> } {
  const protocol = protocolNamed(name);
  const onWire = { [protocol.messagesField ?? "messages"]: messages, tools };
  return { body: protocol.asMessages(onWire), sent: protocol.partsOf(onWire) };
}
