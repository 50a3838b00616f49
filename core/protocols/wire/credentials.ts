// Places that are made for credentials, where a value is masked whatever it looks like: headers, queries and settings.

import type { HeaderList } from "../../model/evidence";
import { MASK } from "../../util/masked-text";
import { jsonMasker } from "../../util/secrets/files";

export { MASK };

const SECRET_NAME = /auth|key|token|secret|passw|credential|cookie|signature|assertion|bearer|jwt|^(sig|code|pwd)$/i;

/**
 * Headers that are known to hold no secret. A gateway may take its key under any name, so the value of every other
 * request header is masked.
 */
const PLAIN_HEADER =
  /^(accept(-.+)?|content-.+|transfer-encoding|connection|host|user-agent|traceparent|x-app|x-client-request-id|anthropic-(beta|version|dangerous-direct-browser-access)|x-stainless-.+|originator|thread-id|x-session-id|x-codex-parent-thread-id|x-openai-subagent|x-deepseek-harness-(session-id|compact)|x-claude-.+)$/i;

const PLAIN_QUERY_KEY = /^(beta|alt|api-version|limit|page|(after|before)(_id)?)$/i;

function isSecretName(name: string): boolean {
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

const PLAIN_VARIABLE = /^(\d{1,9}|true|false|)$/;

/** Masks a JSON settings file. A variable or a header may hold a secret under any name, so only switches are kept. */
export const maskSettings = jsonMasker((value, path) => {
  const isVariable = path.some((key) => /^(env|headers)$/i.test(String(key))) && !PLAIN_VARIABLE.test(value);
  return isVariable || isSecretName(String(path.at(-1) ?? ""));
});
