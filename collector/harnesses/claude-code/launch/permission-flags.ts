import { resolve } from "node:path";
import type { JsonObject } from "../../../../core/util/json";
import { takeOption, valuesOf } from "./options";

/** Commas and spaces part rules, except within a rule's brackets. */
function rulesIn(values: string[]): string[] {
  return values.flatMap((value) => value.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []);
}

/** What the client's flags say about permissions, in the form of settings. Undefined where they say nothing. */
export function permissionFlags(words: string[]): JsonObject | undefined {
  const args = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const mode = args.includes("--dangerously-skip-permissions")
    ? "bypassPermissions"
    : takeOption(args, "--permission-mode").value;
  const given = Object.entries({
    allow: rulesIn(valuesOf(args, ["--allowedTools", "--allowed-tools"])),
    deny: rulesIn(valuesOf(args, ["--disallowedTools", "--disallowed-tools"])),
    additionalDirectories: valuesOf(args, ["--add-dir"]).map((folder) => resolve(folder)),
    defaultMode: mode === "manual" ? "default" : mode,
  }).filter(([, value]) => value?.length);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
