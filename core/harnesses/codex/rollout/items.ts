// The rows of a rollout that hold the conversation: the items of the wire, one to a row.

import type { Claim } from "../../../model/facts";
import type { Harness } from "../../../model/interfaces/harness";
import { textsOf } from "../../../protocols/wire/anthropic-messages";
import { injectionClaim, responseClaims, resultClaims } from "../../../protocols/wire/claims";
import { itemMessage, openAiResponses } from "../../../protocols/wire/openai-responses";
import { requestSizes } from "../../../protocols/wire/pieces";
import { requestOf } from "../../../protocols/wire/protocols";
import { type JsonObject, text } from "../../../util/json";
import { aftermathOf, HOOK_LABEL } from "../common/sources";

export function entryClaim(harness: Harness, items: unknown[], role: string, resets?: true): Claim {
  const protocol = openAiResponses.name;
  const sizes = requestSizes(requestOf(protocol, items).body, harness);
  return { type: "entry", role, resets, protocol, messages: items.length, sizes, content: items };
}

export function itemClaims(harness: Harness, item: JsonObject): Claim[] {
  const { role, content } = itemMessage(item);
  const entry = entryClaim(harness, [item], role);
  // Which response it is a part of, only the rows around it tell.
  if (role === "assistant") return [entry, ...responseClaims(content, { ids: {}, quality: 2, whole: false }, harness)];
  // Another provider's requests have no labels, and a hook's context has no marker.
  const hooked = content.flatMap((block) => (block.label === HOOK_LABEL ? (text(block.text) ?? []) : []));
  return [
    entry,
    ...resultClaims(content, harness),
    ...textsOf(content).flatMap(aftermathOf),
    ...hooked.map((said) =>
      injectionClaim(said, [{ length: said.length, source: { kind: "hook" }, label: "hook context" }]),
    ),
  ];
}
