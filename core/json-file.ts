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

/** Comments and trailing commas are let pass. Undefined where the file is empty. */
export function readJson(source: string): Node | Problem | undefined {
  if (isTooDeep(source)) return { line: 1, message: "It is nested too deeply." };
  const errors: ParseError[] = [];
  const root = parseTree(source.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  return { line: lineFinder(source)(first), message: `It is not valid JSON: ${cause.toLowerCase()}.` };
}

/** Throws where the text is malformed. */
export function jsonTree(source: string): Node | undefined {
  const root = readJson(source);
  if (root && "message" in root) throw new Error(`Line ${root.line}: ${root.message}`);
  return root;
}
