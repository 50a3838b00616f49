// Two runs of one command seldom print the same bytes. This takes out what differs without meaning anything.

import stripAnsi from "strip-ansi";

const WHOLE_UP_TO = 32_000;
const LINES_AT_EACH_END = 60;

const anyOf = (parts: RegExp[]): string => parts.map((part) => part.source).join("|");

// Every repetition is bounded, so that the work is linear in any text.
const TEMPORARY =
  /(?:\/var\/folders\/[\w+-]{1,40}\/[\w+-]{1,60}\/T|\/tmp|\\Temp)[\\/]{1,2}(?:pytest-of-\w{1,40}[\\/])?[\w.-]{1,80}/;
/** These start a word. */
const STAMPS = [
  /\d{4}[-/]\d\d[-/]\d\d(?:[T ][\d:.,_]{5,20}(?:Z|[+-]\d\d:?\d\d)?)?/,
  /\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?/,
  /(?:\d{1,4}[hm] ?){0,2}\d{1,9}(?:\.\d{1,9})? ?(?:(?:[mnµu]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b|毫?秒)/,
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/,
  /0x[\da-f]{6,16}\b/,
  /(?:(?:[a-z]{1,12}[_-])?id|pid|port|seed|time|elapsed|duration(?:_ms)?)\b["':= #]{1,4}[a-z_-]{0,12}\d[\w.-]{0,60}/,
  /(?:localhost|127\.0\.0\.1):\d{3,7}\b/,
  /1\d{9}(?:\d{3})?\b/,
];
const VOLATILE = new RegExp(`\\b(?=\\w)(?:${anyOf(STAMPS)})|${anyOf([TEMPORARY, /\(node:\d{3,7}\b/])}`, "gi");

/** Hashes and generated names, where letters and digits take turns as they do in no word. */
const LONG_WORD = /(?<![a-z\d])(?=[a-z]{0,127}\d)[a-z\d]{7,128}/gi;
const GENERATED = /\d[a-z]{1,8}\d|^(?=[a-f]{0,12}\d)(?=\d{0,12}[a-f])[\da-f]+$/i;

/** An edit moves the lines below it, and the same failure is then reported somewhere else. */
const POSITION =
  /(?<=\.\w{1,8})(?::\d{1,7}){1,2}|\(\d{1,7},\d{1,4}\)|\bline \d{1,7}|^[ >]{0,8}\d{1,7}(?::\d{1,4} | {1,4}\|)|第 ?\d{1,7} ?行/gim;
/** Here a time is what is being worked on. */
const MEASUREMENT = /\b(?:latency|p\d\d|budget|threshold)\b\D{0,30}\d[\d.]{0,12}/gi;

/** Of a huge text, its ends, cut at lines so that a longer time or id does not shift what is kept. */
export function bounded(text: string): string {
  if (text.length <= WHOLE_UP_TO) return text;
  const head = text.slice(0, WHOLE_UP_TO / 2).split("\n", LINES_AT_EACH_END);
  const tail = text.slice(-WHOLE_UP_TO / 2).split("\n");
  return [...head, `${Math.round(text.length / 1000)}k`, ...tail.slice(-LINES_AT_EACH_END)].join("\n");
}

export function plainText(text: string): string {
  return stripAnsi(bounded(text)).replaceAll("\r\n", "\n").trim();
}

/** A plain text without its times, ids and temporary paths. */
export function steadyText(text: string): string {
  return text.replace(VOLATILE, "#").replace(LONG_WORD, (word) => (GENERATED.test(word) ? "#" : word));
}

/** The same, and without line numbers or the padding that lines figures up. */
export function steadyFailure(text: string): string {
  return [steadyText(text), ...(text.match(MEASUREMENT) ?? [])]
    .join("\n")
    .replace(POSITION, "#")
    .replace(/([ =_-])\1+/g, "$1");
}
