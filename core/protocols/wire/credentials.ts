// Places that are made for credentials, where a value is masked whatever it looks like: headers and queries.

import type { HeaderList } from "../../model/evidence";
import { MASK } from "../../util/masked-text";

export { MASK };

const SECRET_NAME = /auth|key|token|secret|passw|credential|cookie|signature|assertion|bearer|jwt|^(sig|code|pwd)$/i;

/**
 * Headers that are known to hold no secret. A gateway may take its key under any name, so the value of every other
 * request header is masked.
 */
const PLAIN_HEADER =
  /^(accept(-.+)?|content-.+|transfer-encoding|connection|host|user-agent|traceparent|x-app|x-client-request-id|anthropic-(beta|version|dangerous-direct-browser-access)|x-stainless-.+|originator|thread-id|x-session-id|x-codex-parent-thread-id|x-openai-subagent|x-deepseek-harness-(session-id|compact)|x-claude-.+)$/i;

const PLAIN_QUERY_KEY = /^(beta|alt|api-version|limit|page|(after|before)(_id)?)$/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

export function maskRequestHeaders(headers: HeaderList): HeaderList {
  return headers.map(([name, value]) => [name, PLAIN_HEADER.test(name) && !isSecretName(name) ? value : MASK]);
}

export function maskResponseHeaders(headers: HeaderList): HeaderList {
  return headers.map(([name, value]) => {
    // Rate limits count tokens of the other sort.
    if (isSecretName(name) && !/ratelimit/i.test(name)) return [name, MASK];
    return [name, /location$/i.test(name) ? maskQuery(value) : value];
  });
}

export function maskQuery(path: string): string {
  const start = path.indexOf("?") + 1;
  if (start === 0) return path;
  const pairs = path
    .slice(start)
    .split("&")
    .map((pair) => (PLAIN_QUERY_KEY.test(pair.split("=", 1).join()) ? pair : pair.replace(/=.*/s, `=${MASK}`)));
  return path.slice(0, start) + pairs.join("&");
}
