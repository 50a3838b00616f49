// When the proxy may stand in an agent's path. It replaces only an address that is certain: one that Reins was given,
// at the level at which it was given. A provider's default is not certain, as the agent may load another address later.

import { whyUnreachable } from "../http/reach";
import { displayUrl, rebased } from "../http/upstream";
import type { Environment } from "../system/home";
import type { Invocation } from "./launch";
import { proxiesLoopback } from "./network-proxy";
import type { Provider } from "./providers";

const THROUGH_NETWORK_PROXY =
  "Agents differ in whether they reach a local address through the network's proxy. If yours need not, list the address in NO_PROXY.";

export interface Fronting {
  /** Where the proxy is to send the requests. Left out where they go there directly. */
  upstream?: string;
  obstacle?: string;
  /** The address for the agent, given what stands for the upstream's origin at the proxy. */
  addressVia(proxy: string | undefined): string;
}

/** Only the origin is replaced. The agent sends a path, password or query as ever, and the proxy adds none. */
export async function front(
  address: string,
  { env, useProxy }: { env: Environment; useProxy: boolean },
  known?: string,
): Promise<Fronting> {
  const detour = proxiesLoopback(env, address) ? THROUGH_NETWORK_PROXY : undefined;
  const obstacle = useProxy ? (known ?? detour ?? (await whyUnreachable(address, env))) : undefined;
  const upstream = useProxy && !obstacle ? displayUrl(new URL(address)) : undefined;
  const typedOrigin = address.replace(/^(\w+:\/\/)(?:[^/?#]*@)?([^/?#]*).*/s, "$1$2");
  return {
    upstream,
    obstacle,
    addressVia: (proxy) => (upstream && proxy && rebased(address, typedOrigin, proxy)) || address,
  };
}

/** For an agent that speaks to one provider. */
export function onlyChoice({ chosen }: Invocation, { name }: Provider): string | undefined {
  const [first, second] = chosen;
  if (second || (first && first[0] !== "" && first[0] !== name))
    throw new Error(`This agent takes one --upstream: a URL, or ${name}.`);
  return first?.[1];
}
