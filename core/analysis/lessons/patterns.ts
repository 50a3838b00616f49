// A project's own patterns. Any of them may backtrack for ever, so they run only under a time limit.

import { createContext, Script } from "node:vm";
import { LRUCache } from "lru-cache";
import picomatch from "picomatch";
import type { Pattern } from "../../rules/evaluator/patterns";
import { once } from "../../util/collections";
import type { Problem } from "../../util/json-file";
import { MASK } from "../../util/masked-text";
import { errorMessage, preview } from "../../util/text";
import { pythonRegex } from "./python-regex";

export type { Pattern };

/** What a reader makes of a file. */
export interface Parsed<Entry> {
  entries: Entry[];
  problems: Problem[];
}

const MAX_PATTERN_CHARS = 4000;
const TOGETHER_MS = 150;
const ALONE_MS = 600;

const runaways = new LRUCache<string, true>({ max: 1000 });
let running: Pattern | undefined;

function compiled(source: string, line: number, translate: () => RegExp): Pattern | Problem {
  const broken = (cause: string): Problem => ({ line, message: `The pattern ${preview(source, 80)} ${cause}.` });
  if (source.length > MAX_PATTERN_CHARS) return broken(`is longer than ${MAX_PATTERN_CHARS} characters`);
  if (source.includes(MASK)) return broken("holds what looks like a secret, which Reins does not keep");
  try {
    return { source, line, regex: translate() };
  } catch (error) {
    return broken(`cannot be used: ${preview(errorMessage(error))}`);
  }
}

export function regexPattern(source: string, line: number): Pattern | Problem {
  return compiled(source, line, () => pythonRegex(source));
}

/** For paths within the project. A glob with no folder holds in any, `.py` means `*.py`, and a folder covers its files. */
export function wholeGlob(source: string): string {
  const glob = source.replace(/^\.?\/|\/$/g, "").replace(/^\.[\w.]+$/, "*$&");
  return /\/./.test(source) ? glob : `**/${glob}`;
}

export function globPattern(source: string, line: number): Pattern | Problem {
  const anywhere = wholeGlob(source);
  const translate = (whole: string): string => picomatch.makeRe(whole, { dot: true, windows: false }).source;
  return compiled(source, line, () => new RegExp([anywhere, `${anywhere}/**`].map(translate).join("|")));
}

export function isPattern(found: Pattern | Problem): found is Pattern {
  return "regex" in found;
}

export function isRunaway({ source }: Pattern): boolean {
  return runaways.has(source);
}

export function runawayProblem({ source, line }: Pattern): Problem {
  return { line, message: `The pattern ${preview(source, 80)} ran away: it took over ${ALONE_MS} ms on one call.` };
}

/** Only for use within `findInTime`. */
export function matches(pattern: Pattern, text: string): boolean {
  running = pattern;
  return !isRunaway(pattern) && pattern.regex.test(text);
}

const timer = once(() => ({ context: createContext(), script: new Script("work()") }));

/** Undefined where the work ran out of time or of stack. It may be stopped anywhere, so it must change nothing. */
export function inTime<Value>(timeout: number, work: () => Value): Value | undefined {
  const { context, script } = timer();
  context.work = work;
  try {
    return script.runInContext(context, { timeout });
  } catch {
    return undefined;
  }
}

/** A time limit costs a thread, so the items share one. Only if that runs out is the culprit sought, and remembered. */
export function findInTime<Item, Found>(items: Item[], find: (item: Item) => Found[]): Found[] {
  const alone = (item: Item): Found[] => {
    const found = inTime(ALONE_MS, () => find(item));
    if (!found && running) runaways.set(running.source, true);
    return found ?? [];
  };
  return items.length === 0 ? [] : (inTime(TOGETHER_MS, () => items.flatMap(find)) ?? items.flatMap(alone));
}
