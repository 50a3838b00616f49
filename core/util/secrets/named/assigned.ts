// The value that a name is given by the syntax of a file, a program or a command. Syntaxes differ in their signs, but
// all have the same parts: the name's end, a link, perhaps some wrapping, and the value.

import { hasTellingWord, isCode, isHex, isMixed, isNoValue, isPhrase, isSentence, looksGenerated } from "./looks";
import { isAboutSecret, isUsual, isUsualInProse, type Name, wordsOf } from "./names";
import { at, lineBefore, type Value, valueAt } from "./value-at";

/**
 * `setting`: what follows is data, even without quotes. `assignment`: without quotes it may be an expression.
 * `argument`: it may as well be the next item of a list. `space`: it may be the next word of a sentence.
 */
type Link = "setting" | "assignment" | "argument" | "space";

const NAME_END = /(?:\[\]|\?(?=:)|\$(?= ?=))?["'`]?(?:[\])]{1,2}|\*\*|<\/[\w:-]{1,30}>)?/y;
const TYPE = String.raw`(?::? {1,4}(?:As )?&?(?:'static )?[\w.]{2,20}(?:[[<(][\w ,.]{0,30}[\]>)])?\??(?: \| \w{1,10})?|\[\w{0,10}\])`;
const OPERATOR = String.raw`[!=]={1,2}(?= ?["'])|=>|[:?+]?=(?![=~])|:-(?=\S)|:(?!:|\/\/)(?:\*\*(?= ))?|：|＝|<-(?= )|->(?= )|→|\|\|=?|\?\?=?|\?:|or(?= ["'])`;
const LINKS: [Link, RegExp][] = [
  ["assignment", new RegExp(`(?<!<[\\w:-]{1,60})${TYPE} ?= ?(?=\\S{0,30}["'\`])`, "y")],
  ["assignment", new RegExp(`[ \\t.]{0,60}(?:${OPERATOR})[ \\t]{0,60}`, "y")],
  // An element, and a call that takes the value or supplies a default.
  ["setting", /(?: [\w:-]{1,30}="[^"\n]{0,60}"){0,4}>(?:\s{0,40}<!\[CDATA\[)?(?!<)\s{0,40}/y],
  [
    "argument",
    /(?:\.(?:type|fill|send_?keys|set\w{0,8}|equals|unwrap_or\w{0,5}|(?:get)?orElse|default))?\( ?(?:\|_?\| )?|, ?\n? {0,40}|\) ?\?\? ?| ?\| ?default\(/iy,
  ],
  // A block that supplies a default.
  ["setting", /(?<=["']\)) ?\{ ?(?=["'][^\n:]{1,200}\})/y],
  ["space", /[ \t]{1,60}/y],
];
/** A constructor, a tag or an anchor, a scheme, a block's opening, or the number of a router's cipher. */
const WRAPPING =
  /(?:new )?(?:\[\])?[\w.:]{0,30}(?:[Ss]tr(?:ing)?|Some|Secret|[Bb]ytes?|from|of|new|sensitive|encode|Text|Value|crypt|hash|md5|MD5|sha1|SHA2)!?\((?=b?["'`])|ConvertTo-SecureString (?:-\w{1,20} ){0,3}|!!?[a-z]{1,10} |&[a-z_-]{1,30} |(?:Bearer|Basic|Token|Bot|ApiKey|SSWS|pass:) ?(?<=[ :])(?=\S{3})|\[ ?(?=["'])|qq?[{(]|(?:[|>][+-]?|<<[-~]?['"]?\w{1,10}['"]?|(?<!\w= )\\|\(|"""|''')[ \t]{0,9}\r?\n[ \t]{0,40}(?:\d{1,6}[→\t] {0,40})?|\r?\n[ \t]{1,40}(?=["'][^\n:]{1,200}\n)|[05789] (?=\S{5})/y;
/** The field that holds the value, where the name is itself the value of a field or the title of a block. */
const VALUE_FIELD =
  /(?<![\w-])(?:--|-)?(?:(?:default|string|parameter|secret)[_-]?)?(?:value|default|(?<=secret-)string|(?<=--)body|secret_data)["']?(?: ?[:=] {0,30}|[ \t]{1,30}= | (?=["'])|(?<=-\w+) |>)|(?<!\w)<(?:string|value)>|^ {0,9}<td>/i;
const NEXT_ENTRY = /\b(?:name|key|variable)["']?(?: ?[:=]| ")|[}]|\/>|\n[ \t]*\r?\n|\n- \*{0,2}`|valueFrom/i;

const LINE_END = /[ \t]{0,40}(?:\r?\n|$| #|\0|\\\r?\n)/y;
const LINE_START = /^[\s\d→|:+>#*-]*(?:[\w./-]+[:-]\d+[:-]\s*)?(?:(?:export|set|ENV|ARG) )?[\w.]*$/;
/** In a file of settings, a password may be several words with no quotes. */
const WORDS = /[^\s;"'`#]{1,60}(?: [^\s;"'`#|&<>=-][^\s;"'`=]{0,40}){1,23}(?=[ \t]*(?:\r?\n|$|;| #))/y;
const PROGRAM =
  /^\S+ (?:npm|npx|pnpm|yarn|bun|node|deno|make|docker|python3?|go|cargo|java|bundle|rails|php|psql|pg_\w+|mysql\w*|sh|bash|sudo|git|curl|ssh\w*|[\w.]*\/\S+)(?: |$)/;

/** A name in a program, as far as a word can show that. */
function isIdentifier(value: string): boolean {
  const words = wordsOf(value);
  return /^[$@:&*!]?[\p{L}_]+\d?[?!]?$/u.test(value) && (words.every(isUsual) || hasTellingWord(value));
}

function fits({ telling, text: name }: Pick<Name, "telling" | "text">, value: string, isLiteral: boolean): boolean {
  if (isNoValue(value) || value.toLowerCase() === name.toLowerCase() || isSentence(value)) return false;
  if (/^\d+$/.test(value))
    return value.length >= (telling === "password" || /pin|otp/i.test(name) ? 4 : telling === "secret" ? 6 : 16);
  if (telling === "login")
    return /log[io]n$/i.test(name) && value.length >= 16 && (isHex(value) || looksGenerated(value));
  if (telling === "hint") {
    if (/session$/i.test(name) && isHex(value) && value.includes("-")) return false;
    if (/licen[cs]e$/i.test(name) && /-\d\.\d$/.test(value)) return false;
    const isVariable = /^[A-Z_]+$/.test(name) && isLiteral;
    return !/\s/.test(value) && value.length >= 8 && (isHex(value) || isMixed(value, isVariable ? 1 : 2));
  }
  if (isMixed(value) && !/\s/.test(value)) return value.length >= (telling === "password" ? 4 : 6);
  if (!isLiteral || isUsual(value)) return false;
  if (telling === "password") return true;
  // A parser has tokens too.
  if (/^(?:token|--.*)$/.test(name) && /^--[a-z-]+$/.test(value)) return false;
  return value.length >= (/^tokens?$/i.test(name) ? 12 : 6) && (!/\s/.test(value) || isPhrase(value));
}

/** For a field of parsed data, whose value is never an expression. */
export function fieldValue(name: Pick<Name, "telling" | "text">, given: string): string | undefined {
  const value = given.replace(/^(?:Bearer|Basic|Token|Bot) +/i, "");
  return fits(name, value, true) ? value : undefined;
}

function isLiteral(text: string, name: Name, link: Link, value: Value): boolean {
  const own = value.text;
  const endsLine = at(LINE_END, text, value.end) !== null;
  const isFlag = name.text.startsWith("-");
  if (link === "argument") {
    const isLast = at(/ ?\)|\.to_|\.into/y, text, value.end) !== null;
    const isLookup = /^(?:get|read|fetch|load|find|has|is|require|ask)/.test(name.text);
    return isFlag || (isLast && !isLookup && !isIdentifier(own.replace(/[./-]/g, "_")));
  }
  if (text.charAt(value.start - 1) === "`" && isCode(own)) return false;
  if (value.isQuoted) return link !== "space" || !(isIdentifier(own) || isCode(own));
  if (link === "setting") return !own.startsWith("$") || !isIdentifier(own);
  if (link === "space") {
    const before = lineBefore(text, name.start);
    const isDirective = endsLine && before.trim().split(/\s+/).length <= 6 && !/^\s*(?:\/\/|#|\*|-)/.test(before);
    const isKeyword = isFlag || (isDirective && (name.telling === "password" || /^[A-Z]+_/.test(name.text)));
    return isKeyword && /^\p{L}[\p{L}_.-]{4,}$/u.test(own) && !isIdentifier(own) && !isUsualInProse(own);
  }
  if (/^[$@:&*!({[<-]/.test(own) || isIdentifier(own)) return false;
  const isOneWord = /^\p{Lu}?[\p{Ll}-]+!?$/u.test(own);
  if (endsLine) return name.telling === "password" || (own.length >= 8 && isOneWord) || isPhrase(own);
  return name.telling === "password" && isOneWord && own.length >= 6 && !isUsualInProse(own);
}

function wordsAt(text: string, name: Name, link: Link, start: number): Value | undefined {
  const before = lineBefore(text, name.start);
  const words = link !== "space" && link !== "argument" && at(WORDS, text, start)?.[0];
  if (!words || !(LINE_START.test(before) || before.endsWith(";")) || PROGRAM.test(words)) return undefined;
  const parts = words.split(" ");
  const isPlain = parts.every((part) => /^[\p{L}\d][\p{L}\d!@$%*-]*$/u.test(part));
  const isPassword = name.telling === "password" && parts.filter(isUsualInProse).length < parts.length / 2;
  return isPlain && (isPassword || isPhrase(words))
    ? { text: words, start, end: start + words.length, isQuoted: true }
    : undefined;
}

function valueAfter(text: string, name: Name, link: Link, position: number): Value | undefined {
  let start = position;
  for (let step = 0; step < 3; step++) start += at(WRAPPING, text, start)?.[0].length ?? 0;
  const isBlock = text.slice(position, start).includes("\n") && /[|>]|<</.test(text.slice(position, start));
  const value = wordsAt(text, name, link, start) ?? valueAt(text, start);
  if (!value) return undefined;
  const scheme = value.text.match(/^(?:Bearer|Basic|Token|Bot|ApiKey|SSWS) +|^pass:|^\{noop\}/i)?.[0].length ?? 0;
  const own = { ...value, text: value.text.slice(scheme), start: value.start + scheme };
  if (!own.isQuoted) {
    if (link === "argument" || own.text.startsWith("--")) return undefined;
    // A log's line goes on with other fields, as in `login: userId=…`.
    if (name.telling === "login" && isAboutSecret(own.text.match(/^\w+(?==)/)?.[0] ?? "")) return undefined;
    if (isCode(own.text) && !(link === "setting" && isPhrase(own.text))) return undefined;
    // The next word of a sentence or the next key must be more than a word with a digit.
    if (link === "space" && (/^[([]|^[\w-]+=\w/.test(own.text) || text.charAt(own.end) === ":")) return undefined;
  }
  const isData = isLiteral(text, name, isBlock ? "setting" : link, own);
  // A router's settings put the number of a cipher between the two.
  const isLoose = (link === "space" && start === position) || link === "argument";
  if (isLoose && !isData && name.telling !== "password" && !looksGenerated(own.text) && !isMixed(own.text, 2))
    if (!/^-|^[A-Z_]+$|[_.-]/.test(name.text) || !isMixed(own.text)) return undefined;
  return fits(name, own.text, isData) ? own : undefined;
}

/** `A=b` in a shell, a query or a connection string is data. In a call's parentheses it is a keyword argument. */
function isSetting(text: string, name: Name, link: string): boolean {
  if (link === ":-") return true;
  return (
    link === "=" && (!/[a-z]/.test(name.text) || !/(?:\(|, |^\s+|self\.|this\.)$/.test(lineBefore(text, name.start)))
  );
}

export function assignedValue(text: string, name: Name): Value | undefined {
  const closing = at(NAME_END, text, name.end)?.[0] ?? "";
  const position = name.end + closing.length;
  for (const [link, pattern] of LINKS) {
    const signs = at(pattern, text, position)?.[0];
    // A `>` links only the name of an element, or of one that an attribute names.
    if (
      signs === undefined ||
      (signs.includes(">") && link === "setting" && !/<[^<>/]*$/.test(lineBefore(text, name.start)))
    )
      continue;
    const value = valueAfter(text, name, isSetting(text, name, signs) ? "setting" : link, position + signs.length);
    if (value) return value;
    if (link === "assignment" && !at(/[{(]|\r?\n|\w{1,20}\(/y, text, position + signs.length)) return undefined;
  }
  const [entry = ""] = text.slice(position, position + 240).split(NEXT_ENTRY, 1);
  const field = entry.match(VALUE_FIELD);
  if (
    field?.index === undefined ||
    (closing === "" && !/^[:, ]{0,2}(?:[{\r\n-]|\w{0,10}value|\w{1,20}\()/i.test(entry))
  )
    return undefined;
  return valueAfter(text, name, "setting", position + field.index + field[0].length);
}
