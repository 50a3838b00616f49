// Values that stand near a name without being assigned to it: in a sentence, a call, a comment or the next line. So much
// else stands there that the value itself must look the part, unless the sentence says that it is the one.

import { hasTellingWord, isCode, isHex, isMixed, isNoValue, isPhrase, isSentence, looksGenerated } from "./looks";
import { isAboutSecret, isGrammar, isLoginName, isUsualInProse, type Name } from "./names";
import { at, lineBefore, type Value, valueAt } from "./value-at";

const MAX_CHARS = 200;
const MAX_WORDS = 14;
const NEAR_CHARS = 24;

/** What says that the value comes next: "is", "set to", a colon, and the like in other languages. */
const INTRODUCES =
  /(?:(?<!\p{L})(?:is|was|are|be|to|as|now|it's|ist|lautet|war|auf|est|c'est|es|era|é|è|jest|je|är|er|là|adalah|это|теперь|на|—|–|-)|^'s|[:：=→是为為はが는은]|[成到]|->)(?: (?:just|now|still|simply|literally|actually|currently|always))?[\s:：*「]*$/iu;
const NAMED_AFTER =
  /^["'`*”]{0,2}(?: +(?:as|is|for|was|als|ist|comme|como|come|est|es|как)(?: +[\p{L}']{1,12}){0,4} +| ?[作为是をが这個个就]{1,4}| ?(?:>>?|\| ?tee) ?[\w./~-]{0,60}|[;,]? +(?:#|\/\/|\(|<-+|←) ?(?:\w{1,12} ){0,3})$/iu;
const CLAUSE_END =
  /["'`*]{0,2}(?:[.,;!?)]*(?:\s*$|\s*\n|\0)|[.,;!?)] | (?:and|but|so|if|for|on|then|please|und|et|y|и|-|—|\()| ?[\u3000-\ud7af\uff00-\uffef])/y;
const SEPARATORS =
  /(?:[\s,;:|=()[\]{}<>*/\\\0\u2013\u2014\u2190-\u21ff\u2500-\u257f\u0e00-\u0e7f\u3000-\u300b\u3010-\ud7af\uff00-\uffef]){0,200}/y;
/** A word of a program, whose arguments are looked at one by one, or another name with its value. */
const CALLED = /[.\w$:>-]{1,60}(?:[([](?=["'`\w)])(?![^\s"']{0,200}[!@#%^&~])|\(b(?=["']))/y;
/** What `grep` puts before a line. */
const FILE_AND_LINE = /[\w@&+.-]{0,60}\/[\w@&+./-]{1,200}\.[a-z]{1,5}([:-])\d{1,6}\1/y;
const OTHER_PAIR = /(?:(?:--?)?[A-Za-z][A-Za-z_.-]{1,40}|[A-Z\d]{1,20}_[A-Z\d_]{1,40})=(?![=\s])/y;
const OTHER_NAME = /[,{] ?["']?([\w-]{1,40})["']?: ?$/;
const UNRELATED_NAME = /^font|(?:colou?r|style|branch|model)$/i;
const USER =
  /\b(?:user(?:name)?|login|account|host|server|database|db|ssid|for|on|at|of|in|from|commit|branch|id|-[uhUH])["']?:? +["'`]?$/i;

function* wordsFrom(text: string, from: number, to: number): Generator<Value> {
  for (let [position, count] = [from, 0]; count < MAX_WORDS; count++) {
    position += at(SEPARATORS, text, position)?.[0].length ?? 0;
    if (position >= to) return;
    const skipped = (at(FILE_AND_LINE, text, position) ?? at(CALLED, text, position))?.[0];
    const value = skipped ? undefined : valueAt(text, position);
    if (value && !(!value.isQuoted && at(OTHER_PAIR, text, position))) yield value;
    position = Math.max(position + 1, value?.end ?? position + (skipped?.length ?? 0));
  }
}

function looksThePart({ telling, text: name }: Name, value: string, isIntroduced: boolean): boolean {
  if (value.length < 6 || /\s|:\/\/|=%|^[.$-]?[\w-]*\/[\w./-]*[a-z]{3}\/|^--|^[\w.+-]+@[\w-]+\.[a-z.]+$/.test(value))
    return false;
  if (isNoValue(value) || isCode(value) || /^(?:toolu|msg|req|call|sha\d+)[_:-]/.test(value)) return false;
  // Sessions and signatures are mostly named for what is public, but a key seldom is.
  const isOfKey = /key|hmac|crypt|sign$|auth$|secure|cookie/i.test(name);
  if (isHex(value)) return telling === "hint" ? isOfKey : telling !== "login";
  // A short commit.
  if (/^[\da-f]{6,12}$/.test(value) && !isIntroduced) return false;
  const hasSign = /[!@#$%^&*]/.test(value) && isMixed(value, 2);
  if (telling === "hint" && isOfKey && isIntroduced && /^[^.:/_]{8,}$/.test(value) && /\d\d|\d[a-z]/.test(value))
    return isMixed(value);
  if (telling === "hint")
    return (value.length >= 16 || isIntroduced) && /^[^.:]+$/.test(value) && looksGenerated(value);
  if (telling === "login")
    return hasSign || (isIntroduced && !/connect/i.test(name) && /^[^.:/_]{8,}$/.test(value) && isMixed(value));
  if (telling === "secret" && !isIntroduced) return hasSign || (value.length >= 12 && looksGenerated(value));
  return isMixed(value) && (isIntroduced || isMixed(value, 2) || /\d\d|[!@#$%^&*]|\d[a-z]|^\p{L}{5,}\d$/u.test(value));
}

/** Any word will do where a sentence gives it as the password, and then ends or goes on to something else. */
function statedAt(text: string, name: Name, value: Value, gap: string): Value | undefined {
  const isStated = INTRODUCES.test(gap) && !/[{}()[\]=|;]|^\w|^["'`]?:/.test(gap.replace(/\([\w ]+\)/, ""));
  const isWith =
    gap === " " &&
    /(?:with|using|and|mit|avec|con|com|с|и|,)(?: the| dem| le| la| a)? $/i.test(lineBefore(text, name.start));
  if (!(isStated || isWith) || isNoValue(value.text) || isCode(value.text)) return undefined;
  if (/^\d{4,}$/.test(value.text))
    return name.telling === "password" || /pin|otp|code/i.test(name.text) ? value : undefined;
  if (name.telling !== "password")
    return name.telling === "secret" && isPhrase(value.text) && gap.length < 8 ? value : undefined;
  if (value.isQuoted)
    return isSentence(value.text) || isUsualInProse(value.text) || hasTellingWord(value.text) ? undefined : value;
  // "To" and "as" introduce a value only in a clause with a verb such as "set".
  const isSet = /\b(?:set|reset|chang|updat|rotat)[^,;]*$/i.test(lineBefore(text, value.start));
  if (/\b(?:to|as|be|-)\s*$/.test(gap) && !isSet) return undefined;
  const phrase = at(
    /\p{Ll}{3,12}(?: \p{Ll}{3,12}){2,23}?(?=[.,;!]|\s*$|\s*\n| and | but | -| \()/uy,
    text,
    value.start,
  )?.[0];
  if (phrase && isPhrase(phrase) && !/^\w+(?:ed|ing|ly) /.test(phrase))
    return { ...value, text: phrase, end: value.start + phrase.length };
  const word = value.text.replace(/[!?]$/, "");
  const isWord =
    /^\p{L}[\p{L}_-]{4,}$|^\p{Lu}\p{Ll}+\d+\p{Lu}\p{Ll}+$/u.test(word) &&
    !word.split(/[_-]/).every(isUsualInProse) &&
    !isGrammar(word.split("-")[0] ?? "");
  return isWord && (isPhrase(word) || (!/^(?:[a-z]+[A-Z_]|[A-Z]+$)/.test(word) && at(CLAUSE_END, text, value.end)))
    ? value
    : undefined;
}

/** Up to the end of the line, or of the next one if this one only announces the value. */
function reachOf(text: string, { end }: Name): number {
  const ahead = text.slice(end, end + MAX_CHARS);
  const reach =
    ahead.match(
      /^(?:[^\n]{0,80}[:：(]["']?|["'*]{0,2}| is| ?= ?"[^"\n]{0,80})[ \t*]{0,9}\r?\n\s{0,9}(?:```\w{0,10}\s{1,9})?(?![\s\d→]*["\w.-]+ ?[:=] )[^\n]*|^[^\n]*/,
    )?.[0] ?? "";
  return end + reach.length;
}

/** An argument of the call or the command that the name is part of, or what a sentence says to log in with. */
function isPassed({ telling }: Name, { text, isQuoted }: Value, gap: string): boolean {
  if (!/\d\d$|\d[a-z]/.test(text) || /[:/]|\.\w+$/.test(text)) return false;
  if (telling === "login" && /\b(?:with|using|and) ["'`]?$/.test(gap)) return true;
  return isQuoted && /^[\w.]{0,30}\([^)]*$|^ ["'][^"']*["'], $|value $/.test(gap);
}

function* after(text: string, name: Name): Generator<Value> {
  const from = name.end + (at(/["'`](?!s )/y, text, name.end) ? 1 : 0);
  for (const value of wordsFrom(text, from, reachOf(text, name))) {
    const gap = text.slice(name.end, value.start - (value.isQuoted ? 1 : 0));
    // The name goes on, to a member or a package's version.
    if (gap === "" && /\w$/.test(name.text) && /^\.[a-z_]|^@\d+\./i.test(value.text)) continue;
    const isIntroduced = INTRODUCES.test(gap) || gap.trim() === "";
    if (!isIntroduced && USER.test(gap) && (isHex(value.text) || !isMixed(value.text, 2))) continue;
    const otherName = gap.match(OTHER_NAME)?.[1] ?? "";
    if (isAboutSecret(otherName) || UNRELATED_NAME.test(otherName)) continue;
    // Further off, it is more likely a commit or a checksum.
    if (!isIntroduced && gap.length > NEAR_CHARS && isHex(value.text) && !/^\w{20,38}$/.test(value.text)) continue;
    // In a program only a string is a value.
    if (!value.isQuoted && /^[\w.]*\(|[{;]/.test(gap) && !looksGenerated(value.text)) continue;
    const isGiven = isIntroduced || isPassed(name, value, gap);
    const found = looksThePart(name, value.text, isGiven) ? value : statedAt(text, name, value, gap);
    if (found) yield { ...found, isLoose: !isGiven || /^\r?\n/.test(gap) };
  }
}

/** As in "use hunter2 as the password", or where a value's field comes before its name's. */
function* before(text: string, name: Name): Generator<Value> {
  if (name.telling === "login") return;
  const from = Math.max(0, name.start - 120);
  const behind = text.slice(from, name.start);
  const field = behind.match(
    /\bvalue["']? ?[:=] ?["']?([^\s"']{4,80})["']?,?\s{1,20}["']?(?:name|key)["']? ?[:=] ?["']?[\w.]{0,30}$/di,
  );
  const [start, end] = field?.indices?.[1] ?? [];
  if (
    name.telling !== "hint" &&
    start !== undefined &&
    end !== undefined &&
    !isNoValue(behind.slice(start, end)) &&
    !/[-{] ?["']?(?:name|key)\W*$/.test(behind)
  )
    yield { text: behind.slice(start, end), start: from + start, end: from + end, isQuoted: true };
  for (const { 0: word, index } of behind.matchAll(/(?<![!-~])["'`]?[!#-&(-_a-~]{6,}|(?<=["'`])[!#-&(-_a-~]{6,}/g)) {
    const value = NAMED_AFTER.test(behind.slice(index + word.length)) && valueAt(text, from + index);
    if (!value) continue;
    const isWord = name.telling === "password" && /\b(?:use|try|enter|type) ["'`]?$/i.test(behind.slice(0, index));
    if (looksThePart(name, value.text, true) || (isWord && !isUsualInProse(value.text) && !isNoValue(value.text)))
      yield value;
  }
}

const STRING = String.raw`\s{0,20}(?:\w{1,20} ?[:=] ?)?["'][^"'\n]{0,200}["']`;
/** The arguments before the password: an address, if any, and the user. */
const CALL = new RegExp(
  String.raw`(?: ?[=:] ?| \w{1,20} ?= ?new \w{1,30})?[([](?:(?:${STRING}|\s{0,20}[\w$.]{1,40}),){1,3}\s{0,20}(?=["'])`,
  "y",
);
const PAIR =
  /(?:[^\n:]{0,40}?(?:[:=]|\b(?:is|are|with|as|using)\b))?["']?[ \t]{1,9}["'`]?[\w.@\\-]{2,60}(?::| ?\/ ?)(?!\/)|["']?[:=] ?["']?[\w.@-]{2,60}:(?!\/)/y;

/** A user and a password together: `login("ann", "…")`, `auth=("ann", "…")` or `credentials: ann / …`. */
function* ofLogin(text: string, name: Name): Generator<Value> {
  const call = at(CALL, text, name.end)?.[0];
  const isConnection = /connect/i.test(name.text);
  if (call) {
    const commas = [...call.matchAll(/,\s*/g)].map(({ 0: comma, index }) => name.end + index + comma.length);
    const values = commas.flatMap((start) => valueAt(text, start) ?? []).filter(({ isQuoted }) => isQuoted);
    const mixed = values.filter((value) => !isNoValue(value.text) && !/\s/.test(value.text) && isMixed(value.text));
    const last = isConnection ? values.find(({ start }) => start === (commas[1] ?? 0) + 1) : values.at(-1);
    if (mixed.length > 0) yield* mixed;
    else if (last && /^\p{L}[\p{L}-]{4,}$/u.test(last.text) && !isUsualInProse(last.text)) yield last;
  }
  const pair = isConnection ? undefined : at(PAIR, text, name.end)?.[0];
  const value = pair && valueAt(text, name.end + pair.length);
  if (!value || isNoValue(value.text) || isCode(value.text) || /\/\w+\//.test(value.text)) return;
  const isWord =
    !value.isQuoted && /(?::| \/ )$/.test(pair) && /^\p{L}{6,}$/u.test(value.text) && !isUsualInProse(value.text);
  if ((value.text.length >= 6 && isMixed(value.text)) || (isWord && at(CLAUSE_END, text, value.end))) yield value;
}

export function* nearbyValues(text: string, name: Name): Generator<Value> {
  if (isLoginName(name.text)) yield* ofLogin(text, name);
  yield* after(text, name);
  yield* before(text, name);
}
