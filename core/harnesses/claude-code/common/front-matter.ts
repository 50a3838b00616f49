// Front matter as Claude Code reads it. Where it is not valid YAML, the client quotes the values that hold special
// characters and tries once more. If that fails too, it goes on with no fields at all.

import { LRUCache } from "lru-cache";
import { parseDocument } from "yaml";
import { isObject, type JsonObject } from "../../../util/json";
import { bodyStart, lineAt } from "../../../util/markdown-file";
import { remembered } from "../../../util/memo";

export interface FrontMatter {
  fields: JsonObject;
  /** The line of the file at which reading failed. */
  brokenAt?: number;
}

const FIELD = /^([a-zA-Z_-]+):[ \t]+(.+)$/;
const SPECIAL = /[{}[\]*&#!|>%@`]|: /;

const BLOCK = /^[a-zA-Z_-]+:[ \t]+[|>][+-]?[ \t]*\r?$/m;

const readBefore = new LRUCache<string, FrontMatter>({ max: 2000 });

function parsed(yaml: string): FrontMatter {
  const document = parseDocument(yaml, { logLevel: "silent", uniqueKeys: false, prettyErrors: false });
  const brokenAt = (offset: number): FrontMatter => ({ fields: {}, brokenAt: lineAt(yaml, offset) + 1 });
  if (document.errors[0]) return brokenAt(document.errors[0].pos[0]);
  try {
    const fields: unknown = document.toJS();
    return { fields: isObject(fields) ? fields : {} };
  } catch {
    // A value that starts with a star is an alias of nothing.
    return brokenAt(Math.max(0, yaml.search(/[-:[,] *\*/)));
  }
}

function mended(line: string): string {
  const [, key, value = ""] = line.match(FIELD) ?? [];
  const needsQuotes = key && SPECIAL.test(value) && !/^(["']).*\1$/.test(value);
  return needsQuotes ? `${key}: ${JSON.stringify(value)}` : line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length));
}

export function clientFrontMatter(source: string): FrontMatter {
  const yaml = source.slice(0, bodyStart(source)).replace(/^.*\r?\n|---[ \t]*\r?\n?$/g, "");
  if (yaml === "") return { fields: {} };
  return remembered(readBefore, yaml, () => {
    const first = parsed(yaml);
    if (!first.brokenAt) return first;
    const second = parsed(yaml.split(/\r?\n/).map(mended).join("\n"));
    // Quoting breaks a sound block of text, and so the line to correct is the one that failed first.
    return second.brokenAt && BLOCK.test(yaml) ? first : second;
  });
}

/** The line of a field, or of the first of these words in its value. */
export function lineOfField(source: string, key: string, words = ""): number {
  const head = source.slice(0, bodyStart(source));
  const start = head.indexOf(`\n${key}:`) + 1;
  return lineAt(source, Math.max(start, head.indexOf(words, start)));
}
