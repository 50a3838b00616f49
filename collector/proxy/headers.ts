// Headers and queries are made for credentials, so a value there is masked whatever it looks like.

import type { HeaderList } from "../../core/model/evidence";
import { isSecretName, MASK } from "../../core/util/masked-text";
import { CLIENTS } from "../harnesses";

/**
 * Headers that are known to hold no secret. A gateway may take its key under any name, so the value of every other
 * request header is masked.
 */
const PLAIN_HEADER =
  /^(accept(-.+)?|content-.+|transfer-encoding|connection|host|user-agent|traceparent|x-client-request-id|anthropic-(beta|version|dangerous-direct-browser-access)|x-stainless-.+|x-session-id)$/i;

const PLAIN = [PLAIN_HEADER, ...CLIENTS.flatMap(({ plainHeaders }) => plainHeaders ?? [])];
const isPlain = (name: string): boolean => PLAIN.some((pattern) => pattern.test(name)) && !isSecretName(name);

export function maskRequestHeaders(headers: HeaderList): HeaderList {
  return headers.map(([name, value]) => [name, isPlain(name) ? value : MASK]);
}

export function maskResponseHeaders(headers: HeaderList): HeaderList {
  return headers.map(([name, value]) => {
    // Rate limits count tokens of the other sort.
    if (isSecretName(name) && !/ratelimit/i.test(name)) return [name, MASK];
    return [name, /location$/i.test(name) ? maskQuery(value) : value];
  });
}

const PLAIN_QUERY_KEY = /^(beta|alt|api-version|limit|page|(after|before)(_id)?)$/i;

export function maskQuery(path: string): string {
  const start = path.indexOf("?") + 1;
  if (start === 0) return path;
  const pairs = path
    .slice(start)
    .split("&")
    .map((pair) => (PLAIN_QUERY_KEY.test(pair.split("=", 1).join()) ? pair : pair.replace(/=.*/s, `=${MASK}`)));
  return path.slice(0, start) + pairs.join("&");
}
