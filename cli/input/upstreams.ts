// Reads --upstream, and says where the proxy of `reins serve` sends requests.

import { ANTHROPIC, exportedAddress, PROVIDERS } from "../../collector/clients/providers";
import { isLoopbackHost } from "../../collector/http/loopback";
import { displayUrl, isHttpUrl, parseHttpUrl } from "../../collector/http/upstream";
import type { Environment } from "../../collector/system/home";
import { UsageError } from "../output/terminal";

/** By name, which is "" for an address that has none. A provider's name alone stands for its own API. */
export function parseUpstreams(given: string[] = []): Map<string, string> {
  return new Map(
    given.map((value) => {
      const provider = PROVIDERS.find(({ name }) => name === value);
      if (provider) return [provider.name, provider.url];
      const [, name = "", address = value] = value.match(/^([\w.-]+)=(.*)$/) ?? [];
      if (!isHttpUrl(address)) throw new UsageError(`--upstream must be an http:// or https:// URL, not "${address}".`);
      return [name, address];
    }),
  );
}

/**
 * One that is not given is where the user's own requests would go. `withSettings` is the environment with Claude
 * Code's settings. Where the two disagree, there is no telling whose requests come, and so no usual upstream.
 */
export function chooseUpstreams(
  given: string[] | undefined,
  proxyPort: number,
  env: Environment,
  withSettings: Environment,
): { usual?: URL; named: Record<string, string> } {
  const isOwnProxy = (address: string): boolean =>
    isHttpUrl(address) && isLoopbackHost(new URL(address).host) && Number(new URL(address).port || 80) === proxyPort;
  const chosen = parseUpstreams(given);
  if ([...chosen.values()].some(isOwnProxy)) throw new UsageError("--upstream is the proxy's own address.");
  const own = [env, withSettings]
    .flatMap((one) => exportedAddress(one, ANTHROPIC) ?? [])
    .filter((address) => !isOwnProxy(address));
  const choice = chosen.get("") ?? chosen.get(ANTHROPIC.name);
  const candidates = (choice ? [choice] : own).map((address) => parseHttpUrl(address, "ANTHROPIC_BASE_URL"));
  const named = PROVIDERS.filter((provider) => provider !== ANTHROPIC).flatMap((provider) => {
    const address = exportedAddress(env, provider);
    if (address && !isHttpUrl(address)) return [];
    return [[provider.name, address && !isOwnProxy(address) ? address : provider.url]];
  });
  return {
    usual: new Set(candidates.map(displayUrl)).size > 1 ? undefined : (candidates[0] ?? new URL(ANTHROPIC.url)),
    named: Object.fromEntries([...named, ...[...chosen].filter(([name]) => name)]),
  };
}
