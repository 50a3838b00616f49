// What one request through the proxy says.

import type { Claim } from "../../model/claims";
import { type Evidence, type ExchangeMeta, type HeaderList, header } from "../../model/evidence";
import { type Reading, readings } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { inAgentLoop } from "../../model/rounds";
import { firstOf } from "../../util/collections";
import { digest } from "../../util/digest";
import { type JsonObject, object, text } from "../../util/json";
import { decodeText, errorMessage, preview } from "../../util/text";
import { anthropicMessages, readUsage } from "./anthropic-messages";
import { readRequestBody, responseClaims, responseFields } from "./claims";
import { decompress } from "./encoding";
import type { Protocol, Reply } from "./protocol";
import { PROTOCOLS } from "./protocols";
import { SentBody } from "./sent-body";
import { conversationOf, fallbackTies, joinKey, likenessKeys, returnKey, type Tie, tie } from "./ties";

type Keys = Record<"shared" | "alike", string[]>;

const BROKEN_ENDS: Record<ExchangeMeta["end"], string | undefined> = {
  complete: undefined,
  client_closed: "The client closed the connection",
  upstream_closed: "The connection to the provider broke",
  unreachable: "The provider could not be reached",
  unfinished: "Reins stopped before the response ended",
};

export function bodyBytes(bytes: Uint8Array | undefined, headers: HeaderList): Uint8Array {
  return bytes ? decompress(bytes, header(headers, "content-encoding")) : new Uint8Array();
}

export function bodyText(bytes: Uint8Array | undefined, headers: HeaderList): string {
  return decodeText(bodyBytes(bytes, headers));
}

function failureOf(meta: ExchangeMeta, protocol: Protocol, reply: Reply, replyText: string): string | undefined {
  if (reply.error) return reply.error;
  if (meta.status !== undefined && meta.status >= 400) return preview(replyText) || `HTTP ${meta.status}`;
  if (reply.message.stop_reason) return undefined;
  const broken = BROKEN_ENDS[meta.end];
  if (broken) return meta.error ? `${broken}: ${meta.error}` : broken;
  return protocol.isOwn(meta.path) && !meta.oversized ? "The response ended early" : undefined;
}

/** Where the telemetry of the same call can be met, the most telling first. */
function keysOf(run: string | undefined, conversation: string | undefined, reply: JsonObject): Keys {
  const response = text(reply.id);
  const { usage } = readUsage(reply.usage);
  return {
    shared: response ? [joinKey(response, conversation), joinKey(response)] : [],
    // Telemetry without content knows no conversation.
    alike: [...likenessKeys(run, conversation, usage), ...likenessKeys(run, undefined, usage)],
  };
}

/** A request that names no session goes with the telemetry that has its response, or with the response that it continues. */
function tiesOf(name: string, { shared, alike }: Keys, continued?: string, continuable?: string): Tie[] {
  return [
    ...shared.map((key, index) => tie(name, key, "shared", -index)),
    ...alike.map((key, index) => tie(name, key, "alike", -index)),
    ...(continued ? [tie(name, joinKey("after", continued), "shared")] : []),
    ...(continuable ? [tie(joinKey("after", continuable), name, "shared")] : []),
  ];
}

export function readExchange(
  evidence: Evidence<ExchangeMeta>,
  harnesses: readonly Harness[],
  report: (problem: string) => void,
): Reading[] {
  const { meta } = evidence;
  const unread: Claim[] = [];
  const readable = (bytes: Uint8Array | undefined, headers: HeaderList): Uint8Array => {
    try {
      return bodyBytes(bytes, headers);
    } catch (error) {
      report(`${meta.method} ${meta.path}: ${errorMessage(error)}`);
      const message = `A model request or its response is kept, but cannot be read: ${errorMessage(error)}.`;
      unread.push({
        type: "gap",
        gap: { cause: "unreadable", channel: "wire", count: 1, message, certainty: "reported" },
      });
      return new Uint8Array();
    }
  };
  if (meta.oversized) report(`${meta.method} ${meta.path}: passed through, but too large to record`);

  const whole = new SentBody(readable(evidence.body, meta.requestHeaders));
  const protocol = PROTOCOLS.find(({ isOwn }) => isOwn(meta.path)) ?? anthropicMessages;
  const onWire = object(whole.json);
  const body = protocol.asMessages(onWire);
  const found = firstOf(harnesses, (harness) => {
    const caller = harness.wire?.identifyCaller(meta, body, onWire);
    return caller && { harness, caller };
  });
  if (!found) return [];
  const { harness, caller } = found;

  const replyText = decodeText(readable(evidence.reply, meta.responseHeaders));
  const reply = protocol.readReply(replyText, header(meta.responseHeaders, "content-type"));
  const error = failureOf(meta, protocol, reply, replyText);
  const request = header(meta.responseHeaders, protocol.requestIdHeader);
  const message = text(reply.message.id);
  const sent = readRequestBody(body, harness);
  const { history, lineage } = sent.fields;
  // The same exchange may be recorded twice, but attempts that got no id at all differ only in their time.
  const id = request ?? message;
  const asked = id && history ? `${whole.bytes.length}:${lineage?.whole}` : whole.text();
  const name = `${request}:${message}:${digest(`${id ?? meta.startedAt}:${asked}`)}`;
  const ids = { request, message, link: `wire:${name}` };

  const isLoose = caller.session === undefined || caller.isNamedOnWireOnly;
  const conversation = isLoose ? conversationOf(body) : undefined;

  const claims: Claim[] = [
    {
      type: "request",
      ids,
      facet: "exchange",
      kind: caller.kind,
      purpose: caller.purpose,
      goal: caller.goal,
      start: caller.start,
      ...sent.fields,
      ...responseFields(reply.message),
      conversation,
      startedAt: meta.startedAt,
      endedAt: meta.endedAt,
      answered: error === undefined,
      status: meta.status,
      error,
      end:
        error && meta.end !== "client_closed" && meta.end !== "unfinished"
          ? { by: "api", mechanism: "api_error", certainty: "inferred", detail: error }
          : undefined,
      span: header(meta.requestHeaders, "traceparent")?.split("-")[2],
      protocol: protocol === anthropicMessages ? undefined : protocol.name,
      body: meta.oversized ? undefined : "exact",
      content: whole.addedTo(sent.fields.content),
    },
    ...responseClaims(reply.message.content, { ids, quality: 3, whole: true, cutCall: reply.cutCall }, harness),
    // A side request may quote the conversation in any form, so its copy of a result proves nothing.
    ...(inAgentLoop(caller) ? sent.claims : []),
    ...caller.claims,
    ...unread,
  ];
  const { thread, promptId, session = `request-${digest(`${evidence.run}:${name}`)}` } = caller;
  if (isLoose) {
    const keys = keysOf(evidence.run, conversation, reply.message);
    if (caller.session === undefined)
      claims.push(
        ...tiesOf(session, keys, protocol.continues?.(onWire), protocol.continues && message),
        ...fallbackTies(session, evidence.run, conversation),
      );
    else claims.push(...[...keys.shared, ...keys.alike].map((key) => tie(returnKey(key), session, "shared")));
  }
  return readings(
    { harness: harness.name, session, thread, promptId, channel: "wire", at: meta.startedAt },
    name,
    claims,
  );
}
