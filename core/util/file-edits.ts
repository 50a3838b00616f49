// Changes a part of a user's file and leaves the rest of it as it is, byte for byte.

import { applyEdits, createScanner, findNodeAtLocation, type JSONPath, modify, type Node } from "jsonc-parser";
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

function indentUnitOf(source: string): string {
  return source.match(/^[ \t]+(?=["{])/m)?.[0] ?? "  ";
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

  const [eol, unit] = [lineEndOf(source), indentUnitOf(source)];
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

function nodeAt(source: string, path: JSONPath): Node {
  const root = jsonTree(source);
  const node = root && findNodeAtLocation(root, path);
  if (!node) throw new Error(`It has no ${path.join(".")}.`);
  return node;
}

/** Replaces a value, on one line if it stood on one. */
export function replaceJson(source: string, path: JSONPath, value: unknown): string {
  const { offset, length } = nodeAt(source, path);
  const indent = source.slice(offset, offset + length).match(/[\r\n]([ \t]*)[^\r\n]*$/)?.[1];
  const text = JSON.stringify(value, null, indent === undefined ? undefined : indentUnitOf(source));
  return applyEdits(source, [{ offset, length, content: text.replaceAll("\n", lineEndOf(source) + indent) }]);
}

function commaAfter(source: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(source, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return source[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Takes a value out, with the lists and objects that held nothing else. `modify` would take comments with it. */
export function removeJson(source: string, path: JSONPath): string {
  const value = nodeAt(source, path);
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  if (siblings.length === 1 && path.length > 1) return removeJson(source, path.slice(0, -1));
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(source, node) ?? (previous && commaAfter(source, previous));
  const blanked = comma === undefined ? source : `${source.slice(0, comma)}\0${source.slice(comma + 1)}`;
  const [head, tail] = [blanked.slice(0, node.offset), blanked.slice(node.offset + node.length)];
  const gap = head.slice(head.trimEnd().length);
  // Unless its line goes whole, the line end before it may be what closes a comment.
  const kept = gap.replace(/^[\0 \t]*[\r\n]/.test(tail) ? /(?:\r\n?|\n)?[ \t]*$/ : /^[ \t]*$/, "");
  return (head.trimEnd() + kept + tail).replace("\0", "");
}
