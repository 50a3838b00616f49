// Clients change their formats without notice, so every field is read leniently: a wrong type is an absent value.

import { withinDepth } from "./nesting";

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
