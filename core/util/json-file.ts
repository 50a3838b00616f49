// A JSON file as people write it, read into a tree that knows where each value stands.

import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { indexAtTime } from "./collections";

/** What is wrong at one line of a user's file. */
export interface Problem {
  line: number;
  /** A sentence. */
  message: string;
}

const MAX_NESTING = 200;

/** The parser recurses. */
export function isTooDeep(source: string): boolean {
  let depth = 0;
  for (const character of source.replace(/"(?:[^"\\\n]|\\.)*"?/g, "")) {
    depth += Number("[{".includes(character)) - Number("]}".includes(character));
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

export type LineOf = (node: { offset: number }) => number;

export function lineFinder(source: string): LineOf {
  const breaks = [...source.matchAll(/\r\n?|\n/g)].map(({ index }) => index);
  return ({ offset }) => indexAtTime(breaks, offset - 1, (index) => index) + 2;
}

/** As much of the tree as can be made out, and every syntax error. Comments and trailing commas are let pass. */
export function readDamagedJson(source: string): { root?: Node; errors: { offset: number; message: string }[] } {
  if (isTooDeep(source)) return { errors: [{ offset: 0, message: "It is nested too deeply." }] };
  const errors: ParseError[] = [];
  const root = parseTree(source.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  return {
    root,
    errors: errors.map(({ error, offset }) => {
      const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
      return { offset, message: `It is not valid JSON: ${cause.toLowerCase()}.` };
    }),
  };
}

/** Undefined where the file is empty. */
export function readJson(source: string): Node | Problem | undefined {
  const { root, errors } = readDamagedJson(source);
  const [first] = errors;
  return first ? { line: lineFinder(source)(first), message: first.message } : root;
}

/** The keys that their object already has, at any depth. */
export function repeatedKeys({ type, children = [] }: Node): Node[] {
  const keys = type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<unknown>();
  return [...keys.filter(({ value }) => seen.has(value) || !seen.add(value)), ...children.flatMap(repeatedKeys)];
}

/** Throws where the text is malformed. */
export function jsonTree(source: string): Node | undefined {
  const root = readJson(source);
  if (root && "message" in root) throw new Error(`Line ${root.line}: ${root.message}`);
  return root;
}
