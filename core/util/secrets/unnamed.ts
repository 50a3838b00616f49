// Values with no telling name beside them, which their look gives away, alone or together with their place.

import { isCode, isHex, isMixed, isNoValue, looksGenerated } from "./named/looks";
import { lineBefore, valueAt } from "./named/value-at";
import { type Find, leadAt } from "./vocabulary";

const isWord = (value: string): boolean => value.length >= 6 && !/[\s/\\]/.test(value) && !isCode(value);
const IMAGE_TAG = /^\d+-(?:alpine|slim|bookworm|bullseye)$/;
const isChosen = (value: string): boolean =>
  isWord(value) && isMixed(value) && !isHex(value) && !/[:.=]/.test(value) && !IMAGE_TAG.test(value);
/** A commit has 40 hexadecimal digits and a checksum 64, and so these need more of a clue. */
const isKey = (value: string): boolean =>
  /^[\w-]{16,}$/.test(value) && !ID.test(value) && (isHex(value) ? value.length === 32 : looksGenerated(value));
const isAnyKey = (value: string): boolean => isKey(value) || isHex(value);

/** What rules for passwords demand: both cases, a digit and a sign. Or else digits that stand for letters. */
function isComposed(value: string): boolean {
  if (![/\d/, /[A-Z]/, /[a-z]/, /^[A-Za-z\d]/].every((kind) => kind.test(value)) || !isMixed(value)) return false;
  if (/%[\dA-F]{2}|[@#]v?\d+$|^HEAD@|#L\d|^\w+\$(?:\d$|[A-Z$])/.test(value)) return false;
  // A numbered folder, such as 02-Q&A.
  if (/^\d{1,3}[-_][A-Za-z&_-]+$/.test(value)) return false;
  const spelled = value.match(/[A-Z][a-z]*[013457][a-z]{2,}|[a-z]{2}[013457][a-z]{2,}/g) ?? [];
  return /[!@#$%^&*]/.test(value) || (spelled.length > 0 && /-/.test(value) && /^[A-Z]/.test(value));
}

/** Those of models' providers, checksums, and GitHub's nodes. */
const ID = /^(?:(?:srv|mcp)?toolu|msg|req|call|resp|chatcmpl|sha\d+)[_-]|^[A-Z]{1,5}_kw[A-Z]/;
const HARMLESS_VARIABLE = String.raw`\w{0,60}(?:ID|IDS|SHA\d*|HASH|SUM|MD5|DIGEST|COMMIT|REV|REVISION|REF|HEAD|TREE|TAG|VERSION|NAME|BRANCH|DIR|PATH|HOST|BUCKET|SESSION|FINGERPRINT|ADDRESS)(?:_\d+)?\b`;
const USER = String.raw`(?:root|admin|administrator|sa|postgres|ubuntu|[\w.+-]{1,60}@[\w-]{1,60}(?:\.[a-z]{2,20}){1,4})`;
const DATA_SOURCE = String.raw`(?:jdbc|mysql|pgsql|sqlsrv|oci|dbi):[^"'\n]{1,200}["'], ?["'][^"'\n]{1,60}`;

/** The value follows each pattern. */
const PLACES: [clue: string, before: RegExp, fits: (value: string) => boolean][] = [
  [
    "password of a user",
    new RegExp(String.raw`(?<![\w.+@/-])${USER}(?:["'], ?(?=["'])|:| ?\/ ?| and | (?=["']))`, "g"),
    isChosen,
  ],
  ["password of a database", new RegExp(`["']${DATA_SOURCE}["'], ?(?=["'])`, "gi"), isWord],
  [
    "variable",
    new RegExp(String.raw`(?<![\w$])(?!${HARMLESS_VARIABLE})[A-Z][A-Z\d_]{2,60}(?:=| = |: )`, "g"),
    isAnyKey,
  ],
  [
    "password of a host",
    /["'](?:localhost|[\w-]{1,60}(?:\.[\w-]{1,60}){1,5})["'], ?(?:\d{1,5}, ?)?["'][a-z][\w-]{1,30}["'], ?(?=["'])/g,
    isChosen,
  ],
  [
    "generated key",
    /\b(?:openssl rand|token_(?:hex|urlsafe)\(|randomBytes\(|\/dev\/urandom)[^\n]{0,80}\n\s{0,9}/g,
    isAnyKey,
  ],
  ["key in a call", /(?:\w\(b?|["'], ?)(?=["'][\w-]{16,80}["'][,)])/g, isKey],
];
const WORD = /(?<=^|[\s"'`(>:=,])[\w!@#$%^&*?+-]{8,40}(?=$|[\s"'`),;<\\]|\.(?!\S))/g;
/** Services that take the key as the last part of their address. */
const IN_PATH =
  /(?:hooks?|\/v\d|\/ping|\/token|\/keys?|\/trigger)\/(?:[\w-]{1,40}\/){0,2}?([\w-]{16,200})(?![\w./-])/gi;
const ADDRESS = /:\/\/[^\s"']{1,200}$/;

export function* unnamedSecretsIn(text: string): Generator<Find> {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const endsBold = word.endsWith("**") && lineBefore(text, index).split("**").length % 2 === 0;
    // `grep` puts a line's number before Markdown's bold.
    const value = /^\d+-\*\*/.test(word) ? word.replace(/^\d+-\*\*|\*\*$/g, "") : endsBold ? word.slice(0, -2) : word;
    if (isComposed(value) && !isNoValue(value)) yield { kind: "secret", value, clue: "password" };
  }
  for (const [clue, before, fits] of PLACES)
    for (const { 0: lead, index } of text.matchAll(before)) {
      const value = valueAt(text, index + lead.length);
      if (value && fits(value.text) && !isNoValue(value.text))
        yield { kind: "secret", value: value.text, clue, lead: leadAt(text, value.start) };
    }
  for (const { 0: whole, 1: value = "", index } of text.matchAll(IN_PATH)) {
    const isOfResource = /^\/v\d\/[\w-]+s\//.test(whole);
    if (!isOfResource && isAnyKey(value) && ADDRESS.test(text.slice(Math.max(0, index - 200), index)))
      yield { kind: "secret", value, clue: "key in a URL" };
  }
}
