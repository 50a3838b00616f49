// When the proxy may stand in an agent's path. It replaces only an address that is certain: one that Reins was given,
// at the level at which it was given. A provider's default is not certain, as the agent may load another address later.

import { whyUnreachable } from "../http/reach";
import { displayUrl, withCredentialsOf } from "../http/upstream";
import type { Environment } from "../system/home";
import type { Invocation } from "./launch";
import type { Provider } from "./providers";

export interface Fronting {
  /** Where the proxy is to send the requests. Left out where they go there directly. */
  upstream?: string;
  obstacle?: string;
  /** The address for the agent, given the upstream's at the proxy. */
  addressVia(route: string | undefined): string;
}

/** A password or a query stays in the agent's address, so that the agent sends it as ever and the proxy has none. */
export async function front(
  address: string,
  { env, useProxy }: { env: Environment; useProxy: boolean },
  known?: string,
): Promise<Fronting> {
  const obstacle = useProxy ? (known ?? (await whyUnreachable(address, env))) : undefined;
  const upstream = useProxy && !obstacle ? displayUrl(new URL(address)) : undefined;
  return {
    upstream,
    obstacle,
    addressVia: (route) => (upstream && route ? withCredentialsOf(address, route) : address),
  };
}

/** For an agent that speaks to one provider. */
export function onlyChoice({ chosen }: Invocation, { name }: Provider): string | undefined {
  const [first, second] = chosen;
  if (second || (first && first[0] !== "" && first[0] !== name))
    throw new Error(`This agent takes one --upstream: a URL, or ${name}.`);
  return first?.[1];
}
