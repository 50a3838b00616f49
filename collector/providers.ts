// The providers, besides Anthropic, whose SDKs take their address from a variable.

import type { Environment } from "./home";

interface Provider {
  name: string;
  /** The first is the standard one. The others are set only where the user has set them. */
  variables: [string, ...string[]];
  url: string;
}

export const PROVIDERS: readonly Provider[] = [
  { name: "openai", variables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"], url: "https://api.openai.com/v1" },
  { name: "deepseek", variables: ["DEEPSEEK_BASE_URL"], url: "https://api.deepseek.com" },
];

/** By name, where each provider's requests would go without Reins. */
export function providerUpstreams(env: Environment): Record<string, string> {
  const own = PROVIDERS.map(({ name, variables, url }) => [
    name,
    variables.map((variable) => env[variable]?.trim()).find(Boolean) ?? url,
  ]);
  return Object.fromEntries(own);
}
