// Clients change their formats without notice, so every field is read leniently: a wrong type is an absent value.

// Parsing JSON takes any depth, but whatever then walks the value recurses. The depth is therefore limited in the text.

export const MAX_DEPTH = 256;

const STAND_IN = JSON.stringify(`[not shown: nested more than ${MAX_DEPTH} levels deep]`);
const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = new TextEncoder().encode('"\\[]{}');

/** Few texts have that many brackets at all, which is much quicker to tell. */
function mayBeTooDeep(source: string): boolean {
  let count = 0;
  for (const bracket of "{[")
    for (let at = source.indexOf(bracket); at >= 0; at = source.indexOf(bracket, at + 1))
      if (++count > MAX_DEPTH) return true;
  return false;
}

function closingQuote(source: string, opening: number): number {
  for (let at = source.indexOf('"', opening + 1); at >= 0; at = source.indexOf('"', at + 1)) {
    let slashes = 0;
    while (source.charCodeAt(at - slashes - 1) === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return at;
  }
  return source.length;
}

/** The JSON with a string that says so in place of each value that lies too deep. */
export function withinDepth(source: string): string {
  if (!mayBeTooDeep(source)) return source;
  let kept = "";
  let from = 0;
  let depth = 0;
  for (let at = 0; at < source.length; at++) {
    const code = source.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(source, at);
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (depth++ === MAX_DEPTH) kept += source.slice(from, at) + STAND_IN;
    } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && --depth === MAX_DEPTH) from = at + 1;
  }
  return depth > MAX_DEPTH ? kept : kept + source.slice(from);
}

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function object(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function objects(value: unknown): JsonObject[] {
  return list(value).filter(isObject);
}

/** A string that is not empty. */
export function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A finite number, also when written as a string, as telemetry often does. */
export function number(value: unknown): number | undefined {
  const parsed = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof parsed === "number" && Number.isFinite(parsed) ? parsed : undefined;
}

export function flag(value: unknown): boolean {
  return value === true || value === "true";
}

/** An ISO date as milliseconds. */
export function time(value: unknown): number | undefined {
  return typeof value === "string" ? number(Date.parse(value)) : undefined;
}

/** The parsed value, or undefined where the source is not JSON. */
export function parseJson(source: string | undefined): unknown {
  try {
    return source === undefined ? undefined : JSON.parse(withinDepth(source));
  } catch {
    return undefined;
  }
}

/** For reading only: it may respell numbers and escapes. Text that is not a JSON object stays as it is. */
export function indentJson(source: string): string {
  const value = parseJson(source);
  return isObject(value) ? JSON.stringify(value, null, 2) : source;
}
