import type { Usage } from "../../../model/usage";
import { readUsage } from "../../../protocols/wire/anthropic-messages";
import { messagesUsage } from "../../../protocols/wire/openai";
import { isObject } from "../../../util/json";

/** Codex's own records have the figures of the wire, in one flat object. */
export function usageOf(counts: unknown): Usage | undefined {
  if (!isObject(counts)) return undefined;
  const details = { cached_tokens: counts.cached_input_tokens, cache_write_tokens: counts.cache_write_input_tokens };
  return readUsage(messagesUsage({ ...counts, input_tokens_details: details })).usage;
}
