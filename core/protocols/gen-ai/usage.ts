import type { Usage } from "../../model/usage";
import { firstOf } from "../../util/collections";
import { type JsonObject, number } from "../../util/json";

const spelled = (genAi: string[], ...others: string[]): string[] => [
  ...genAi.map((name) => `gen_ai.usage.${name}`),
  ...others,
];

const INPUT = spelled(["input_tokens", "prompt_tokens"], "llm.token_count.prompt");
const OUTPUT = spelled(["output_tokens", "completion_tokens"], "llm.token_count.completion");
const TOTAL = spelled(["total_tokens"], "llm.token_count.total", "llm.usage.total_tokens");
const READ = spelled(
  ["cache_read.input_tokens", "cache_read_input_tokens", "input_tokens.cached", "cached_tokens"],
  "llm.token_count.prompt_details.cache_read",
  "ai.usage.cachedInputTokens",
);
const WRITTEN = spelled(
  [
    "cache_creation.input_tokens",
    "cache_write.input_tokens",
    "cache_creation_input_tokens",
    "cache_write_input_tokens",
  ],
  "llm.token_count.prompt_details.cache_write",
);

/** The conventions count cached tokens among the input. Some SDKs do not, which their figures mostly betray. */
export function usageOf(attributes: JsonObject, leavesOutCache = false): Usage | undefined {
  const [input, output, total, cacheRead = 0, cacheWrite = 0] = [INPUT, OUTPUT, TOTAL, READ, WRITTEN].map((names) => {
    const count = firstOf(names, (name) => number(attributes[name]));
    return count && Math.max(0, Math.round(count));
  });
  if (input === undefined && output === undefined) return undefined;
  const [given, cached] = [input ?? 0, cacheRead + cacheWrite];
  const isApart = leavesOutCache || cached > given || total === given + cached + (output ?? 0);
  return { input: isApart ? given : given - cached, output: output ?? 0, cacheRead, cacheWrite };
}
