// Where the proxy of `reins serve` sends requests.

import { ANTHROPIC_API, upstreamIn } from "../collector/claude-code/plan";
import type { Environment } from "../collector/home";
import { isLoopbackHost } from "../collector/http/loopback";
import { isHttpUrl, parseHttpUrl } from "../collector/http/upstream";
import { providerUpstreams } from "../collector/providers";
import { UsageError } from "./terminal";

/** The usual upstream has no name. One that is not given is where the user's own requests would go. */
export function chooseUpstreams(
  given: string[],
  proxyPort: number,
  env: Environment,
): { usual: URL; named: Record<string, string> } {
  const isOwnProxy = (url: URL): boolean => isLoopbackHost(url.host) && Number(url.port || 80) === proxyPort;
  const chosen = new Map(
    given.map((value) => {
      const [, name = "", address = value] = value.match(/^([\w.-]+)=(.*)$/) ?? [];
      if (!isHttpUrl(address)) throw new UsageError(`--upstream must be an http:// or https:// URL, not "${address}".`);
      if (isOwnProxy(new URL(address))) throw new UsageError("--upstream is the proxy's own address.");
      return [name, address];
    }),
  );
  const usual = parseHttpUrl(chosen.get("") ?? upstreamIn(env), "ANTHROPIC_BASE_URL");
  chosen.delete("");
  const own = Object.entries(providerUpstreams(env)).filter(([, url]) => isHttpUrl(url) && !isOwnProxy(new URL(url)));
  return {
    usual: isOwnProxy(usual) ? new URL(ANTHROPIC_API) : usual,
    named: { ...providerUpstreams({}), ...Object.fromEntries([...own, ...chosen]) },
  };
}
