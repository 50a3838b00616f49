// What a path's name, and the words around it, say about whether it should exist.

import type { ProseLine } from "../../files/prose";

const anyOf = (patterns: RegExp[], flags = ""): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

/** Stands for the path in its sentence. */
const HERE = "\u2400";

const PLACEHOLDER = anyOf([
  /[<>{}[\]$*|…]|\.\.\./,
  /(?:^|[/_.-])(?:foo|bar|baz|xxx+|xyz|yyyy|nnn+|your|my|some|sample|path\/to|X+|N+|YYYY\w*|NAME|[a-z]+N)(?:$|[/_.-])/,
  /(?:^|\/)(?:my|your|new|New|foo|xxx)[A-Z_-]|(?:My|Your|Foo|Xxx)(?![a-z])/,
  /(?:^|\/)(?:example|file(?:name)?|name|[a-zA-Z])(?:\.\w+$|\/)|(?:[-_]name|[a-z]Name)(?:$|[/.])/,
]);
const MADE_AT_RUN_TIME = anyOf([
  /\/(?:node_modules|dist|build|out|outputs?|target|coverage|te?mp|logs?|\.?cache|\.git|\.venv|generated|agent-memory|worktrees)(?:\/|$)/,
  /\.local(?:\.|$)|\/\.env|\/\.[^/]+\.md$|\.(?:log|jsonl|db|sqlite3?|lock|pid)$/,
]);
const MAKES = anyOf(
  [
    /\b(?:creat|generat|writ|sav|produc)(?:e[sd]?|ten|ing)\b/,
    /\b(?:outputs?|emit(?:s|ted)?|(?:append|scaffold|record)(?:s|ed)?|deliverables?|cop(?:y|ied)|install(?:s|ed)|new files?|add (?:an?|tests?))\b/,
    /^\W*(?:document|log|store|put|place) /,
    /创建|新建|生成|写入|写到|输出|保存|产出|落盘|新增/,
  ],
  "i",
);
const ILLUSTRATES = new RegExp(
  `(?:\\b(?:e\\.g|i\\.e|ex:|example|examples:|such as|for instance|like)|例如|比如|示例|[（(，,]如).*${HERE}|"[^"]*${HERE}[^"]*"`,
  "i",
);
const MAY_BE_ABSENT =
  /\b(?:if|whether|optional(?:ly)?|when (?:present|available)|exists?|git-?ignored|untracked)\b|如果|若|可选|存在/i;
const IS_PAST =
  /\b(?:no longer|removed|deleted|retired|renamed|moved|replace[sd]|former(?:ly)?|previously|was|were)\b|~~|已删除|已移除/i;
/** "Ported from" tells where something came from, and "is loaded from" where it is. */
const ORIGIN = new RegExp(
  `(?<!\\b(?:is|are|be|gets?) (?:\\w+ )?)\\b\\w{2,}(?:ed|[kt]en|lit) (?:here )?(?:from|out of):?[\\s*]+(?:the )?(?:\\[[^\\]]*\\]\\()?${HERE}|^\\W*origin\\w*\\W+${HERE}|[移源来]自\\s*${HERE}`,
  "i",
);
const ENTRY = new RegExp(`^[^\\p{L}]*${HERE}\\**\\s*(?:$|[-–—:：|(（])`, "u");
const LABELLED = new RegExp(`^[^\\p{L}]*[^:：|]{1,30}[:：|][\\s*]*${HERE}[\\s*|]*$`, "u");
const BRINGS_IN = new RegExp(`\\bin ${HERE}:\\s*$`);
const BESIDE =
  /\b(?:this|the same) (?:skill['’]s )?(?:directory|folder)\b|\b(?:next to|beside|alongside) this\b|[本同]目录/i;
const IS_NOT_HERE_NOW = anyOf(
  [
    IS_PAST,
    /\b(?:not|no|never|don['’]t|avoid|wrong|bad)\b|❌|不要|禁止/,
    new RegExp(`(?:instead of|rather than).*${HERE}`),
    /\b(?:old|legacy|deprecated)\b|废弃/,
    /\b(?:planned|future|will|would|todo|tbd)\b|\[ \]|计划|待/,
    /\b(?:upstream|(?<!^the |this )repo(?:sitory)?|(?:other|target|their|user['’]s) project|branch)\b|仓库/,
  ],
  "i",
);
const SECTION_OF_SAMPLES =
  /\b(?:examples?|templates?|planned|future|roadmap|history|changelog|anti-patterns?)\b|示例|模板/i;
const POINTS =
  /\b(?:see|read|refer(?:ence)?s?|consult|follow|load|run|per|defined|described|lives?|located|source of truth)\b|参考|阅读|读取|见/i;
/** Sends the reader to the path that follows. */
const CITATION = `(?:\\b(?:see|read|follow|consult|refer to|(?:described|documented|explained) in)|[详参]?见|阅读|参[考阅照])[:：]?[\\s*]*(?:\\[[^\\]]*\\]\\()?${HERE}`;
const CITES = new RegExp(CITATION, "i");
const CITING_CLAUSE = new RegExp(`[,:;，：；]\\s*(?:(?:please|first|always|also) |[请先])*(?=${CITATION})`, "i");
const DOUBTS_IT = /exist|present|available|optional|\brepo|\bproject|\bbranch|e\.g|example|存在|如有|仓库/i;

export function isPlaceholder(path: string): boolean {
  return PLACEHOLDER.test(path);
}

/** `path` starts with a slash. */
export function isMadeAtRunTime(path: string): boolean {
  return MADE_AT_RUN_TIME.test(path);
}

function runsOn(line: ProseLine | undefined, next: ProseLine | undefined): boolean {
  if (!line || next?.line !== line.line + 1) return false;
  return !line.text.startsWith("#") && !/^\s*(?:[-*+]\s|[#|]|\d+[.)])/.test(next.text);
}

/** The sentence that holds the path, without code and other paths, whose names say nothing. */
export function sentenceOf(written: string, previous: ProseLine | undefined, at: ProseLine, next?: ProseLine): string {
  const lines = [
    runsOn(previous, at) && previous?.text,
    at.text.replaceAll(written, HERE),
    runsOn(at, next) && next?.text,
  ];
  const words = lines
    .filter(Boolean)
    .join(" ")
    .replace(/`[^`]*`|[\w.-]{1,80}\/[\w./-]*/g, (code) => (code.includes(HERE) ? HERE : ""));
  const sentence = words.split(/(?<!e\.g|i\.e)[.!?]\s|。/).find((own) => own.includes(HERE)) ?? words;
  // In "If you write a test, read …", the first clause says when to read it, and nothing of the file.
  const start = sentence.search(CITING_CLAUSE);
  return start < 0 || DOUBTS_IT.test(sentence.slice(0, start)) ? sentence : sentence.slice(start + 1);
}

export interface Said {
  sentence: string;
  at: ProseLine;
}

function says(pattern: RegExp, { sentence, at }: Said): boolean {
  return [sentence, at.lead, at.headings.at(-1) ?? ""].some((words) => pattern.test(words));
}

/** A path that stands alone before a colon labels the text that is to go in it. */
export function saysItIsMade(said: Said): boolean {
  return says(MAKES, said) || new RegExp(`^[\\s*]*${HERE}\\**[:：]\\**\\s*$`).test(said.sentence);
}

export function saysItMayBeAbsent({ sentence, at }: Said): boolean {
  const words = [sentence, `${at.lead} ${HERE}`];
  const isSample = [...at.headings.slice(1), at.tag ?? ""].some((heading) => SECTION_OF_SAMPLES.test(heading));
  return isSample || words.some((own) => ILLUSTRATES.test(own) || MAY_BE_ABSENT.test(own));
}

/** It is forbidden, past, yet to come, or somewhere else. */
export function saysItIsNotHere({ sentence, at }: Said): boolean {
  return IS_NOT_HERE_NOW.test(sentence) || IS_NOT_HERE_NOW.test(at.lead);
}

export function saysItIsPast({ sentence, at }: Said): boolean {
  return IS_PAST.test(sentence) || IS_PAST.test(at.lead);
}

export function tellsOrigin({ sentence, at }: Said): boolean {
  return ORIGIN.test(sentence) || ORIGIN.test(`${at.lead} ${HERE}`);
}

export function saysItIsBeside({ sentence, at }: Said): boolean {
  return BESIDE.test(sentence) || BESIDE.test(at.lead);
}

/** What the reader is to put into it follows: after "in …:", or in a fence of the file's own type. */
export function showsItsContent({ at, written, sentence }: Said & { written: string }): boolean {
  const type = written.match(/\.(\w+)$/)?.[1]?.replace("yml", "yaml");
  const isFenced = type !== undefined && at.brings?.replace("yml", "yaml").startsWith(type) === true;
  return isFenced || (BRINGS_IN.test(sentence) && !POINTS.test(sentence));
}

/** It starts an item or a row, which goes on to say what it holds. */
export function headsEntry({ sentence }: Said): boolean {
  return ENTRY.test(sentence);
}

/** A few words and a colon are all that is said of it. */
export function hasOnlyLabel({ sentence }: Said): boolean {
  return LABELLED.test(sentence);
}

export function citesIt({ sentence }: Said): boolean {
  return CITES.test(sentence);
}

export function pointsToIt(said: Said): boolean {
  return says(POINTS, said);
}
