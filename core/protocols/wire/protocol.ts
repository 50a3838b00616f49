import type { JsonObject } from "../../util/json";

/** A response, in the shape of a Messages response whichever protocol carried it. */
export interface Reply {
  /** The assembled message; empty where none began. */
  message: JsonObject;
  /** The id of a tool call that the stream broke off in. */
  cutCall?: string;
  error?: string;
}

/** A way of talking to a model. Reins reasons in the Messages shape, so each protocol translates into it. */
export interface Protocol {
  name: string;
  requestIdHeader: string;
  isOwn(path: string): boolean;
  /**
   * With one message for each of the wire's, so that positions hold for both. A message that the harness wrote has the
   * role `system`. A text block may have the `label` that its client gave it.
   */
  asMessages(body: JsonObject): JsonObject;
  /** The field of a request that holds its messages, if not `messages`. */
  messagesField?: string;
  /** As they are on the wire. */
  partsOf(body: JsonObject): { system: unknown; tools: unknown[]; messages: unknown[] };
  /** Set where the provider keeps the conversation: its id, or the response that this request goes on from. */
  continues?(body: JsonObject): string | undefined;
  readReply(body: string, contentType: string | undefined): Reply;
}
