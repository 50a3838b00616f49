import { visit } from "jsonc-parser";
import type { HeaderList } from "./evidence";
import { MAX_DEPTH, withinDepth } from "./nesting";

export const MASK = "[masked]";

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

/** In each, the first group is kept and the rest of the match is the secret. None crosses a line. */
const SECRET_PATTERNS = [
  /\b()(?:sk-[\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|npm_\w{30,})/g,
  /\b()(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)/g,
  /\b((?:Bearer|Basic) +)(?=[\w.~+/=-]*\d)[\w.~+/=-]{8,}/g,
  /(:\/\/[^\s/:@]{1,100}:)[^\s/@$]{1,200}(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g,
  /((?:api[_-]?key|[_-]key|token|secret|password|passwd)\\?["']?(?:=| *: *)\\?["']?)(?=[\w.~+/=-]*[\d-])[\w.~+/=-]{8,}/gi,
  /(-(?:api-?key|token|secret|password) +\\?["']?)(?=[\w.~+/=-]*\d)\w[\w.~+/=-]{7,}/gi,
];

/** Masks what looks like a key or a password in free text, leaving every line where it is. */
export function maskSecrets(source: string): string {
  return SECRET_PATTERNS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), source);
}

/** The same for a file of regexes, where `://[^:]+:[^@]+@` describes a password and is not one. */
export function maskSecretsAmongPatterns(source: string): string {
  const mask = (found: string, kept: string): string => (/\\[wSd]|\][+*]/.test(found) ? found : kept + MASK);
  return SECRET_PATTERNS.reduce((masked, pattern) => masked.replace(pattern, mask), source);
}

const PLAIN_VARIABLE = /^(\d{1,9}|true|false|)$/;

/** Masks a JSON settings file. A variable or a header may hold a secret under any name, so only switches are kept. */
export function maskSettings(source: string): string {
  if (withinDepth(source) !== source) return `${MASK} It is nested more than ${MAX_DEPTH} levels deep.`;
  const kept: string[] = [];
  let position = 0;
  visit(source, {
    onLiteralValue(value, offset, length, _line, _column, pathOf) {
      const path = pathOf().map(String);
      const isVariable = path.some((key) => /^(env|headers)$/i.test(key)) && !PLAIN_VARIABLE.test(value);
      if (typeof value !== "string" || !(isVariable || isSecretName(path.at(-1) ?? ""))) return;
      kept.push(source.slice(position, offset), `"${MASK}"`);
      position = offset + length;
    },
  });
  return maskSecrets(kept.join("") + source.slice(position));
}
