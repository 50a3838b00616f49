// Adds to a user's file and leaves the rest of it as it is, byte for byte.

import { applyEdits, findNodeAtLocation, type JSONPath, modify } from "jsonc-parser";
import { jsonTree } from "./json-file";

export function lineEndOf(source: string): string {
  return source.match(/\r\n?|\n/)?.[0] ?? "\n";
}

/** `gap` is the number of line ends that should stand before the new lines. */
export function appendLines(source: string, lines: string, gap: number): string {
  const present = source.slice(source.trimEnd().length).match(/\r\n?|\n/g)?.length ?? 0;
  const breaks = source.trim() === "" ? 0 : Math.max(gap - present, /[\r\n]$/.test(source) ? 0 : 1);
  return source + `${"\n".repeat(breaks)}${lines}\n`.replaceAll("\n", lineEndOf(source));
}

function nested(path: string[], value: unknown): unknown {
  return path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), [value]);
}

/** Adds a value to the list at `path`, which is made if it is missing. */
export function appendJson(source: string, path: string[], value: unknown): string {
  const root = jsonTree(source);
  if (!root) return appendLines(source, JSON.stringify(nested(path, value), null, 2), 1);
  const missing = path.findIndex((_, index) => !findNodeAtLocation(root, path.slice(0, index + 1)));
  const key = path[missing];
  const known = key === undefined ? path : path.slice(0, missing);
  const parent = findNodeAtLocation(root, known);
  if (parent?.type !== (key === undefined ? "array" : "object"))
    throw new Error(`${known.join(".") || "Its top level"} is not ${key === undefined ? "a list" : "an object"}.`);

  const [eol, unit] = [lineEndOf(source), source.match(/^[ \t]+(?=["{])/m)?.[0] ?? "  "];
  const place: JSONPath = [...known, key ?? -1];
  const item = key === undefined ? value : nested(path.slice(missing + 1), value);
  const last = parent.children?.at(-1);
  const formattingOptions = { eol, insertSpaces: !unit.includes("\t"), tabSize: unit.length };
  const bom = source.match(/^\ufeff/)?.[0] ?? "";
  const body = source.slice(bom.length);
  if (!last) return bom + applyEdits(body, modify(body, place, item, { formattingOptions }));

  // Given formatting options, `modify` would also lay out the line before the new one anew.
  const lead = source.slice(source.lastIndexOf(eol.slice(-1), last.offset) + 1, last.offset);
  const hasOwnLine = lead.trim() === "";
  const isSpread = key === undefined ? source.slice(last.offset, last.offset + last.length).includes(eol) : hasOwnLine;
  const indent = lead.match(/^[ \t]*/)?.[0] ?? "";
  const text = JSON.stringify(item, null, isSpread ? unit : undefined).replaceAll("\n", eol + indent);
  const content = `,${hasOwnLine ? eol + indent : " "}${key === undefined ? "" : `"${key}": `}${text}`;
  return (
    bom +
    applyEdits(
      body,
      modify(body, place, item, {}).map((edit) => ({ ...edit, content })),
    )
  );
}
