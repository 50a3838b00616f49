// Lets an agent reach Reins past a corporate proxy, which cannot reach this machine's loopback.

import { isLoopbackHost } from "../http/loopback";
import { isHttpUrl } from "../http/upstream";
import type { Environment } from "../system/home";
import { exportedAddress, PROVIDERS } from "./providers";

const LOOPBACK = "127.0.0.1";

export function hasNetworkProxy(env: Environment): boolean {
  return Object.entries(env).some(([name, value]) => /^(https?|all)_proxy$/i.test(name) && value);
}

const entriesIn = (list = ""): string[] => list.split(/[,\s]+/);

/** Whether model requests to a loopback address may pass the network's proxy, as with a local one that inspects them. */
export function proxiesLoopback(env: Environment, address?: string): boolean {
  const exempt = [env.NO_PROXY, env.no_proxy].flatMap(entriesIn);
  const urls = [address, ...PROVIDERS.map((provider) => exportedAddress(env, provider))].flatMap((one) =>
    one && isHttpUrl(one) ? new URL(one) : [],
  );
  return (
    hasNetworkProxy(env) &&
    urls.some(
      ({ host, hostname }) => isLoopbackHost(host) && !["*", host, hostname].some((one) => exempt.includes(one)),
    )
  );
}

/** Not every program understands a port in NO_PROXY, so one is named only where the bare host would reroute requests. */
export function hostToExempt(env: Environment, receiver: string, address?: string): string {
  return proxiesLoopback(env, address) ? new URL(receiver).host : LOOPBACK;
}

/** Programs differ in which spelling they read. */
export function bypassVariables({ NO_PROXY, no_proxy }: Environment, host: string): Record<string, string> {
  const withHost = (own = ""): string =>
    own === "*" || entriesIn(own).includes(host) ? own : [own, host].filter(Boolean).join(",");
  return { NO_PROXY: withHost(NO_PROXY || no_proxy), no_proxy: withHost(no_proxy || NO_PROXY) };
}
