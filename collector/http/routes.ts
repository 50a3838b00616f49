// Which upstream a request at the proxy is for.

import { addressDigest, type Upstream } from "./upstream";

export interface Target {
  upstream: Upstream;
  /** At the upstream. */
  path: string;
  /** As it is recorded: a base URL, whose path may hold a key and is not kept, and the path under that. */
  recorded?: { base: URL; path: string };
  /** Where the proxy answers for another path of the same origin. */
  pathFor?(path: string): string;
}

export type Router = (path: string) => Target | undefined;

/** The base URL at which a server's proxy fronts one of its named upstreams. */
export const routeTo = (proxy: string, name: string): string => (name ? `${proxy}/to/${name}` : proxy);

/** What stands for an upstream's origin at a server's proxy. It leads nowhere once the server has other upstreams. */
export const originAt = (proxy: string, url: URL): string => `${proxy}/origin/${addressDigest(url)}`;

const basePath = ({ pathname }: URL): string => pathname.replace(/\/+$/, "");

/** The rest of a path that is under a base URL's. */
function under(base: URL, path: string): string | undefined {
  const rest = path.slice(basePath(base).length);
  return path.startsWith(basePath(base)) && /^([/?#]|$)/.test(rest) ? rest : undefined;
}

/** Paths pass as they are, so a program may take its base URL apart, and follow redirects, as it would without Reins. */
export function mirror(name: string, upstream: Upstream, prefix = ""): Router {
  return (path) => {
    const rest = under(upstream.url, path);
    const recorded =
      rest === undefined
        ? { base: new URL(upstream.url.origin), path }
        : { base: upstream.url, path: routeTo("", name) + rest };
    return { upstream, path: path.replace(/^(?!\/)/, "/"), recorded, pathFor: (other) => prefix + other };
  };
}

const PLAIN_WORD = /^([a-z]{1,12}|[a-z]?\d{1,4}|v\d(alpha|beta)\d?|\d{1,3}[a-z])$/;
const TELLING_WORD = /^(sk|pk|(api)?keys?|tokens?|secrets?|auth|pass(word)?)$/;

/** A gateway may take a key or an account as a part of its path. Only short words and versions are surely neither. */
export function isPlainPath({ pathname }: URL): boolean {
  return pathname.split("/").every((part) => {
    const words = part.split(/[-_.]/).filter(Boolean);
    return words.length <= 3 && words.every((word) => PLAIN_WORD.test(word) && !TELLING_WORD.test(word));
  });
}

/** The upstream with the name "" gets every request whose path names none. */
export function byName(upstreams: ReadonlyMap<string, Upstream>): Router {
  const origins = [...upstreams].map(([name, upstream]) => ({ name, upstream, prefix: originAt("", upstream.url) }));
  return (path) => {
    if (/^\/origin\/[\da-f]{16}/.test(path)) {
      const found = origins.find(({ prefix }) => path.startsWith(prefix));
      return found && mirror(found.name, found.upstream, found.prefix)(path.slice(found.prefix.length));
    }
    const [, name = "", rest = path] = path.match(/^\/to\/([^/?]+)(.*)$/) ?? [];
    const upstream = upstreams.get(name);
    if (!upstream) return undefined;
    const { url } = upstream;
    // Anybody on this machine can reach the proxy, so a caller has to know such a path itself.
    if (!isPlainPath(url))
      return under(url, rest) === undefined ? undefined : mirror(name, upstream, originAt("", url))(rest);
    const joined = (basePath(url) + rest).replace(/^(?!\/)/, "/");
    return {
      upstream,
      path: url.search ? `${joined}${rest.includes("?") ? "&" : "?"}${url.search.slice(1)}` : joined,
      pathFor(other) {
        const own = under(url, other);
        return own?.startsWith("/") ? routeTo("", name) + own : originAt("", url) + other;
      },
    };
  };
}
