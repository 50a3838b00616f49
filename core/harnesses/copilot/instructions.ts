// A `NAME.instructions.md` file is for the paths in its `applyTo`. Without any, it is sent with every request.

import type { HarnessFile } from "../../model/evidence";
import { bodyStart } from "../../util/markdown-file";

export const MODULAR = /\.instructions\.md$/;

/** It is not read as YAML, in which a glob without quotes is an error. The client takes one. */
const APPLY_TO = /^applyTo:(.*(?:\r?\n(?:[ \t]|- ).*)*)/m;

export function scopeOf({ path, text }: HarnessFile): string[] {
  const source = MODULAR.test(path) ? text.replace(/^\ufeff/, "") : "";
  const value = source.slice(0, bodyStart(source)).match(APPLY_TO)?.[1] ?? "";
  const globs = value
    .replace(/\s#.*|^\s*[|>][+-]?\s*$|^\s*- |["']/gm, "")
    .replace(/^\s*\[(.*)\]\s*$/s, "$1")
    .split(/\n|,(?![^{]*\})/)
    .flatMap((glob) => glob.trim().replace(/^\.\//, "") || []);
  if (globs.some((glob) => glob === "**" || glob === "**/*")) return [];
  // Here `*.py` is for the top folder alone.
  return globs.map((glob) => (glob.includes("/") || glob.startsWith("**") ? glob : `/${glob}`));
}
