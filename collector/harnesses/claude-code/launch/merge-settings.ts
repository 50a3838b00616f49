// The client obeys only the last --settings, so Reins' own must be merged with the user's.

import { dirname } from "node:path";
import { INLINE_SETTINGS } from "../../../../core/harnesses/claude-code/common/names";
import { isObject, type JsonObject, list, object } from "../../../../core/util/json";
import { withSlashes } from "../../../../core/util/recorded-paths";
import type { Variables } from "../settings/switches";
import type { ClientCommand } from "./command-line";

/** A folder as a permission rule spells it, from the root of the file system. */
export function asRuleRoot(folder: string): string {
  const posix = withSlashes(folder).replace(/^([A-Z]):/i, (_drive, letter: string) => `/${letter.toLowerCase()}`);
  return `/${posix.replace(/\/$/, "").replace(/[[\]*?]/g, "\\$&")}`;
}

/** In a rule, `/path` starts at the folder of its settings file. The merged file lies elsewhere, so it is spelt out. */
function anchoredPermissions(permissions: JsonObject, folder: string): JsonObject {
  const root = asRuleRoot(folder);
  const anchor = (rule: unknown): unknown =>
    typeof rule === "string"
      ? rule.replace(
          /^(Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep)\(\/(?!\/)/,
          (_start, tool) => `${tool}(${root}/`,
        )
      : rule;
  return Object.fromEntries(
    Object.entries(permissions).map(([key, value]) => [key, Array.isArray(value) ? value.map(anchor) : value]),
  );
}

export function mergeSettings(
  own: ClientCommand["settings"],
  env: Variables,
  hooks: Record<string, JsonObject[]>,
): JsonObject {
  const values = own?.values ?? {};
  const ownHooks = object(values.hooks);
  const mergedHooks = Object.entries(hooks).map(([event, matchers]) => [
    event,
    [...list(ownHooks[event]), ...matchers],
  ]);
  // The client puts inline settings in a temporary folder, as Reins does, so their paths need no anchor.
  const folder = own && own.path !== INLINE_SETTINGS ? dirname(own.path) : undefined;
  return {
    ...values,
    ...(folder && isObject(values.permissions) && { permissions: anchoredPermissions(values.permissions, folder) }),
    env: { ...object(values.env), ...env },
    hooks: { ...ownHooks, ...Object.fromEntries(mergedHooks) },
  };
}
