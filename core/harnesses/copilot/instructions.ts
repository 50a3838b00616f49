// A `NAME.instructions.md` file is for the paths in its `applyTo`. Without any, it is sent with every request.

import type { HarnessFile } from "../../model/evidence";
import { bodyStart } from "../../util/markdown-file";

export const MODULAR = /\.instructions\.md$/;

/** The names in `excludeAgent` that the CLI takes to mean itself. The first is the older. */
const OWN_NAMES = ["coding-agent", "cloud-agent"];

/** One value or a list. It is not read as YAML, in which a glob without quotes is an error. The client takes one. */
function fieldOf(name: string, { path, text }: Pick<HarnessFile, "path" | "text">): string[] {
  const source = MODULAR.test(path) ? text.replace(/^\ufeff/, "") : "";
  const field = new RegExp(`^${name}:(.*(?:\\r?\\n(?:[ \\t]|- ).*)*)`, "m");
  return (source.slice(0, bodyStart(source)).match(field)?.[1] ?? "")
    .replace(/\s#.*|^\s*[|>][+-]?\s*$|^\s*- |["']/gm, "")
    .replace(/^\s*\[(.*)\]\s*$/s, "$1")
    .split(/\n|,(?![^{]*\})/)
    .flatMap((value) => value.trim() || []);
}

/** It is meant for Copilot's code review alone, so the CLI neither sends nor lists it. */
export function isExcluded(file: Pick<HarnessFile, "path" | "text">): boolean {
  return fieldOf("excludeAgent", file).some((agent) => OWN_NAMES.includes(agent));
}

export function scopeOf(file: HarnessFile): string[] {
  const globs = fieldOf("applyTo", file).flatMap((glob) => glob.replace(/^\.\//, "") || []);
  if (globs.some((glob) => glob === "**" || glob === "**/*")) return [];
  // Here `*.py` is for the top folder alone.
  return globs.map((glob) => (glob.includes("/") || glob.startsWith("**") ? glob : `/${glob}`));
}
