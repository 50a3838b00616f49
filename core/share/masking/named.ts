// Values that are known by what they are called: in a field, an environment file, a config, a header or a query.

import type { Find } from "./vocabulary";

const PASSWORD = /(pass(word|wort|wd|phrase)|(seed|recovery)[_.-]?phrase|(^|[_.-])(pass|pw|psk)|[_.-]pwd)$/i;
const SECRET =
  /(secret|token|credentials?|cookie|authorization|(^|[_.-])(sig|jwt|_auth|pat)|amz-signature|(api|access|secret|private|signing|encryption|licen[cs]e|master|auth|account|subscription|app|client|admin|service)[_.-]?key([_-](data|base))?)$/i;
const SECRET_VARIABLE = /(^|_)(KEY|SECRET|TOKEN|PASS(WORD|WD|PHRASE)?|CREDENTIALS?|SALT|AUTH)(_|$)/;
const ABOUT_A_SECRET = /_(FILE|PATH|DIR|URL|URI|NAME|HEADER|PREFIX|TYPE|MODE|TTL|LENGTH|LIMIT|ENV|VAR|HELPER|SOCK)$/;
const ID =
  /((account|(^|[^a-z])org|organi[sz]ation|device|installation|machine|user|tenant|anonymous|subscription|workspace)[_.-]?(uu)?id|safety_identifier|openai-(organization|project))$/i;
/** Fields of telemetry that name a person or a machine, in however plain a word. */
const IDENTITY = /^(host\.(name|id)|user\.(name|full_name|id|account_id)|process\.owner)$/;

const VARIABLE = /^[A-Z][A-Z0-9_]+$/;
/** `$NAME`, `%s` or `<your key>`. A password may merely start with such a sign. */
const REFERENCE =
  /^(\$([{(]|([A-Z_\d]+|[a-z_]+|[a-z]+([A-Z][a-z]+)+|env:\w+)(?![\w!@#]))|%(\w+%|[({]|\w$)|[<{[(](.*[>}\])]|[\W_a-zA-Z]*$))/;
const STAND_IN = /^(MASKED_|\*+$|x+$|\.\.\.|…|(true|false|null|none|nil|undefined|yes|no|on|off)$)/i;
const NAMES_A_VARIABLE = /^[A-Z][A-Z0-9]*(_[A-Z][A-Z0-9]*|_\d)+$/;
const TYPE = /^(str(ing)?|text|bytes|int|number|bool(ean)?|any|unknown|required|optional|password)$/i;
const CODE = /[([]|^[*&!-]*[a-z_]\w*(\??\.[a-z_]\w{0,30}|::\w+|->\w+)+!?$/i;
const PATH = /^(~|\.{1,2})?\/[\w.-]{1,15}\//;

/** A commit, a checksum or a UUID. */
const HASH = /^([\da-f]{40}|[\da-f]{64}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/i;
/** What lies between two strings of a program or two quotations, as in `"password=" + password + "&"`. */
const BETWEEN_QUOTES = /^\s|^\+.*\+$/;

const isRandom = (value: string): boolean =>
  /^[\w+/=-]{24,}$/.test(value) &&
  !HASH.test(value) &&
  (value.match(/[a-z][A-Z]|\d[a-zA-Z]/g)?.length ?? 0) > value.length / 6;

/** `isLiteral`: it was quoted, or is otherwise known to be no expression in a program. */
export function namedValue(name: string, given: string, isLiteral: boolean): Omit<Find, "lead"> | undefined {
  const value = given.replace(/^(Bearer|Basic|Token|Bot) +/i, "");
  const find = (kind: Find["kind"]): Find => ({ kind, value, clue: name });
  if (value.length < 3 || STAND_IN.test(value) || REFERENCE.test(value)) return undefined;
  if (IDENTITY.test(name)) return find("id");
  if (ID.test(name)) return /^(?=.*\d)[\w-]{8,}$/.test(value) && !/_session_/.test(value) ? find("id") : undefined;
  const isVariable = VARIABLE.test(name);
  // After a colon, it may be a line of a log, such as `FAIL: TestName`. Such names have few numbers in them.
  if (isVariable && isRandom(value) && (isLiteral || value.split(/\d+/).length > 3)) return find("secret");
  const isPassword = PASSWORD.test(name) || (isVariable && name.endsWith("MNEMONIC"));
  const isSecret = isVariable && SECRET_VARIABLE.test(name) && !ABOUT_A_SECRET.test(name);
  if (!(isPassword || isSecret || SECRET.test(name)) || NAMES_A_VARIABLE.test(value)) return undefined;
  if (PATH.test(value) || (!isLiteral && (CODE.test(value) || TYPE.test(value)))) return undefined;
  if (isPassword && isLiteral) return find("secret");
  if (/\s/.test(value) && !/cookie$/i.test(name)) return undefined;
  if (/^\d+$/.test(value)) return isPassword || value.length > 9 ? find("secret") : undefined;
  const isTelling = value.length >= 6 && /\d/.test(value);
  const isSurelySecret = isSecret && (SECRET.test(name) || !/(^|_)KEY(_|$)/.test(name));
  return isTelling || (isLiteral && (isSurelySecret || value.length >= 12)) ? find("secret") : undefined;
}

/** Most fields have none of these names, which is quick to tell. */
export function isTellingName(name: string): boolean {
  return name.length < 80 && [PASSWORD, SECRET, ID, IDENTITY, VARIABLE].some((pattern) => pattern.test(name));
}

/** A name, and what joins it to its value: `A=b`, `"a": "b"`, `a => 'b'`, `a: str = "b"`, `--a b`, `<a>b`. */
const NAMING =
  /(?<![\w.-])(?:--([a-z][\w-]{1,60}) +(?![=-])|<([a-z][\w.-]{1,60})>|([\w.-]{2,70})["'\]]{0,2}(?:: \w{1,10}(?= = ["']))?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:|\/\/))[ \t]{0,40})/gi;
/** A quote before a letter was an escaped one. */
const QUOTED = /"((?:[^"\n]|(?<=\w)"(?=\w)){1,4000})"|'([^'\n]{1,4000})'|`([^`\n]{1,4000})`/y;
const QUOTED_LINES = /["']([^"']{1,4000})["'](?=\r?\n|$)/y;
const BARE = /(?:(?:Bearer|Basic|Token|Bot) +)?[^\s"'`,;&<>)}\]]{1,4000}/y;
/** In a file of settings, a value runs to the end of its line whatever it holds. */
const REST_OF_LINE = /(?![{["'`])\S{0,4000}[^\s,;"'`)}\\](?=[ \t]*(?:\r?\n|$)| +#)/y;
/** A password in an environment file may be several words, with no quotes. */
const WORDS = /\p{L}+(?: [\p{L}\d]+){2,23}(?=\r?\n|$)/uy;

function at(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

export function* namedValuesIn(text: string): Generator<Find> {
  for (const { 0: lead, 1: flag, 2: tag, 3: key, index } of text.matchAll(NAMING)) {
    const name = flag ?? tag ?? key ?? "";
    // Test runners report `PASS: TestName`.
    if (!isTellingName(name) || lead.startsWith("PASS:")) continue;
    const start = index + lead.length;
    const quoted = at(QUOTED, text, start);
    const isSetting = lead.endsWith("=") && (VARIABLE.test(name) || name.startsWith("-"));
    const startsLine = !tag && /(^|\n)[\s\d→|:+-]*(export )?$/.test(text.slice(Math.max(0, index - 60), index));
    const lines = quoted || !isSetting ? undefined : at(QUOTED_LINES, text, start)?.[1];
    for (const part of lines?.split(/\s+/) ?? []) {
      const found = part.length >= 12 && namedValue(name, part, false);
      if (found) yield found;
    }
    const words = /^\w+_PASS(WORD|PHRASE)=$/.test(lead) ? at(WORDS, text, start)?.[0] : undefined;
    const line = startsLine ? (words ?? at(REST_OF_LINE, text, start)?.[0]) : undefined;
    const given = quoted?.[0].slice(1, -1) ?? line ?? at(BARE, text, start)?.[0].replace(/[.:]+$/, "");
    if (!given || BETWEEN_QUOTES.test(given)) continue;
    const isPlainLine = line !== undefined && PASSWORD.test(name) && !CODE.test(line) && !TYPE.test(line);
    const isLiteral = quoted !== null || isSetting || (isPlainLine && !/pass/i.test(line)) || tag !== undefined;
    const found = namedValue(name, given, isLiteral);
    if (found)
      yield { ...found, lead: text.slice(index, start + (quoted ? 1 : 0) + given.length - found.value.length) };
  }
}
