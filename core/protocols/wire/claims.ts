// What Messages bodies say, whichever channel brought them: the proxy, telemetry or a transcript.

import { targetOf } from "../../model/actions";
import type { Claim, ClaimOf, InjectedPart, OutputBlock, RequestIds } from "../../model/claims";
import type { Piece } from "../../model/context";
import { UNKNOWN_REMINDER } from "../../model/drift";
import type { Harness } from "../../model/interfaces/harness";
import { digest, extentOf } from "../../util/digest";
import { flag, type JsonObject, objects, text } from "../../util/json";
import { firstLine, preview } from "../../util/text";
import {
  blocksOf,
  contentText,
  historyKey,
  imagesIn,
  messageHash,
  newMessages,
  readUsage,
  repeatedCount,
  textsOf,
} from "./anthropic-messages";
import { historyHashes } from "./history-hashes";
import { hasSystemMessages, requestPieces, sizesOf } from "./pieces";

type RequestFields = Partial<ClaimOf<"request">>;
type CallFields = Omit<ClaimOf<"call">, "type" | "target" | "content" | "delegates">;

export function promptDigest(prompt: string): string {
  return digest(prompt.trim());
}

export function callClaim(harness: Harness, fields: CallFields, input: unknown): Claim {
  const action = harness.tools.describeCall(fields.tool, input);
  const delegates = action.kind === "delegate" ? promptDigest(action.prompt) : undefined;
  return {
    type: "call",
    ...fields,
    target: targetOf(action),
    delegates,
    delegatesTo: action.kind === "delegate" ? action.agent : undefined,
    checked: harness.deciding.checkedInput?.(input, fields.tool),
    content: input,
  };
}

/** What a person typed during a turn, or about one of its calls. */
export function typedClaim(typed: string, place: Pick<ClaimOf<"prompt">, "midTurn" | "call">): ClaimOf<"prompt"> {
  const content = typed.trim();
  return { type: "prompt", prompt: { preview: preview(content), origin: "human" }, ...place, content };
}

/** `typed` are the stretches of the call's result that are a person's. */
export function saidClaims(call: string, result: string, typed: [start: number, end: number][]): Claim[] {
  return typed.length > 0 ? [typedClaim(typed.map((span) => result.slice(...span)).join("\n"), { call })] : [];
}

export function resultClaims(content: unknown, harness: Harness): Claim[] {
  return blocksOf(content).flatMap((block) => {
    const call = text(block.tool_use_id);
    if (block.type !== "tool_result" || !call) return [];
    const claims = harness.tools.readResult(call, contentText(block.content), flag(block.is_error));
    const images = imagesIn(block.content);
    return images ? claims.map((claim) => (claim.type === "result" ? { ...claim, images } : claim)) : claims;
  });
}

/** A request only adds to another if its `before` is the other's `whole`. */
function lineageOf(body: JsonObject, harness: Harness): RequestFields["lineage"] {
  const messages = objects(body.messages);
  const system = textsOf(body.system).filter((text) => !harness.messages.isVolatile?.(text));
  const hashes = historyHashes({ system, content: body.tools }, messages);
  const before = messages.some(({ role }) => role === "assistant") ? repeatedCount(messages) + 1 : 0;
  return { whole: digest(hashes.join()), before: digest(hashes.slice(0, before).join()) };
}

const splitMessages = new WeakMap<JsonObject, { harness: Harness; hasSystem: boolean; pieces: Piece[] }>();

/** Splits one of these messages by itself, unless an earlier request had the very same. */
function splitterOf(harness: Harness, messages: JsonObject[]): (message: JsonObject) => Piece[] {
  const hasSystem = hasSystemMessages(messages);
  return (message) => {
    const known = splitMessages.get(message);
    if (known?.harness === harness && known.hasSystem === hasSystem) return known.pieces;
    const pieces = requestPieces({ messages: hasSystem ? [message, { role: "system" }] : [message] }, harness);
    splitMessages.set(message, { harness, hasSystem, pieces });
    return pieces;
  };
}

/** The fields of a request that its body gives, and the results of the calls that it answers. */
export function readRequestBody(body: JsonObject, harness: Harness): { fields: RequestFields; claims: Claim[] } {
  const messages = objects(body.messages);
  const last = messages.at(-1);
  const fresh = newMessages(body).filter((message) => message.role === "user");
  const prompt = harness.messages.findPrompt(fresh.flatMap((message) => textsOf(message.content)));
  const split = splitterOf(harness, messages);
  const lastAnswer = messages.findLastIndex(({ role }) => role === "assistant");
  const unknown = messages
    .slice(lastAnswer + 1)
    .flatMap(split)
    .filter(({ label }) => label === UNKNOWN_REMINDER)
    .map(
      ({ text }): Claim => ({ type: "unknown", kind: "text", head: headAt(text.replace(/^\s*<[\w-]+>\s*/, ""), 0) }),
    );
  return {
    fields: {
      model: text(body.model),
      history: last && historyKey(messages.length, messageHash(last)),
      lineage: lineageOf(body, harness),
      sizes: sizesOf([...requestPieces({ ...body, messages: [] }, harness), ...messages.flatMap(split)]),
      opens: prompt && {
        preview: prompt.preview,
        origin: prompt.origin,
        from: prompt.from,
        digest: promptDigest(prompt.text),
      },
      content: { prompt: prompt?.text, images: imagesIn(fresh.flatMap((message) => message.content)) },
    },
    claims: [...fresh.flatMap((message) => resultClaims(message.content, harness)), ...unknown],
  };
}

export function responseFields(message: JsonObject): RequestFields {
  const model = text(message.model);
  return { stopReason: text(message.stop_reason), ...(model && { model }), ...readUsage(message.usage) };
}

export interface ResponseOrigin {
  ids: RequestIds;
  quality: ClaimOf<"call">["quality"];
  /** False where the content is only one part of the response. */
  whole: boolean;
  cutCall?: string;
}

export function responseClaims(content: unknown, origin: ResponseOrigin, harness: Harness): Claim[] {
  const { ids, quality, whole, cutCall } = origin;
  const claims: Claim[] = [];
  const output: OutputBlock[] = [];
  for (const [index, block] of blocksOf(content).entries()) {
    const call = text(block.id);
    const thought = text(block.thinking);
    if (block.type === "tool_use" && call) {
      const position = whole ? index : undefined;
      const cut = call === cutCall || undefined;
      const fields = { call, tool: text(block.name) ?? "tool", ids, quality, position, cut };
      claims.push(callClaim(harness, fields, block.input), ...(harness.tools.readCall?.(fields, block.input) ?? []));
    } else if (block.type === "tool_result") claims.push(...resultClaims([block], harness));
    else if (thought) output.push({ type: "thinking", text: thought });
    else if (block.type !== "thinking" && block.type !== "redacted_thinking") {
      output.push({ type: "text", text: contentText([block]) });
    }
  }
  if (output.length === 0) return claims;
  const said = output.find((block) => block.type === "text" && block.text.trim());
  return [{ type: "output", ids, whole, preview: preview(said?.text ?? ""), content: output }, ...claims];
}

/** A turn's last text, from a record that does not say which response it was in. */
export function answerClaim(said = ""): Claim {
  return { type: "answer", preview: preview(said), content: [{ type: "text", text: said }] };
}

const HEAD_CHARS = 24;

export function headAt(text: string, offset: number): string {
  return firstLine(text.slice(offset, offset + HEAD_CHARS)).trimEnd();
}

export function injectionClaim(body: string, parts: InjectedPart[], original?: string): Claim {
  return {
    type: "injection",
    head: headAt(body, 0),
    extent: extentOf(body),
    parts,
    hasOriginal: original !== undefined,
    content: original,
  };
}

const KIND_CHARS = 60;

export function unknownRow(kind: string, holdsMessage = false): Claim {
  return { type: "unknown", kind: holdsMessage ? "message" : "row", name: firstLine(kind).slice(0, KIND_CHARS) };
}
