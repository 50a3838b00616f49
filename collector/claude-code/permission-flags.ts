import { resolve } from "node:path";
import type { JsonObject } from "../../core/json";

/** The values of a flag that takes any number of them, and may be given again. */
function valuesOf(args: string[], names: string[]): string[] {
  let isTaking = false;
  return args.flatMap((arg) => {
    if (!arg.startsWith("-")) return isTaking ? [arg] : [];
    const [name = "", ...value] = arg.split("=");
    isTaking = names.includes(name) && value.length === 0;
    return names.includes(name) && value.length > 0 ? [value.join("=")] : [];
  });
}

/** Commas and spaces part rules, except within a rule's brackets. */
function rulesIn(values: string[]): string[] {
  return values.flatMap((value) => value.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []);
}

/** What the client's flags say about permissions, in the form of settings. Undefined where they say nothing. */
export function permissionFlags(words: string[]): JsonObject | undefined {
  const args = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const [mode] = args.includes("--dangerously-skip-permissions")
    ? ["bypassPermissions"]
    : valuesOf(args, ["--permission-mode"]);
  const given = Object.entries({
    allow: rulesIn(valuesOf(args, ["--allowedTools", "--allowed-tools"])),
    deny: rulesIn(valuesOf(args, ["--disallowedTools", "--disallowed-tools"])),
    additionalDirectories: valuesOf(args, ["--add-dir"]).map((folder) => resolve(folder)),
    defaultMode: mode === "manual" ? "default" : mode,
  }).filter(([, value]) => value?.length);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
