// Words that only look like a secret's name, and values whose place shows them to be something else.

import { isHex, isMixed, isSlug, looksGenerated } from "./looks";
import { type Name, wordsOf } from "./names";
import { at, lineBefore, type Value } from "./value-at";

/** A count of a model's tokens, the command `pwd`, a test's result, or the session of an agent in a sentence. */
export function isOtherWord(text: string, { text: name, start, end }: Name): boolean {
  const after = text.slice(end, end + 12);
  if (name === "tokens") return /\d(?:\d\d|[kKM]) $/.test(lineBefore(text, start)) && /^ [a-z]/.test(after);
  if (name === "pwd") return /^(?: -[LP]\b| ?&& )/.test(after);
  if (name === "pass") return /^": ?(?:true|false)[,}]/.test(after);
  return /^sessions?$/i.test(name) && /^(?:'s| \w)/.test(after);
}

/** The name, the value and what stands between them. */
type Lookalike = (text: string, name: Name, value: Value, gap: string) => boolean;

/** As git prints it, after a branch or a folder or under another commit's line, or as a report cites it. */
const isCommit: Lookalike = (text, name, value, gap) => {
  if (gap === "" && /^@[\da-f]{40}$/.test(value.text)) return /\w\/$/.test(lineBefore(text, name.start));
  if (!/^(?=.*[a-f])[\da-f]{7,12}$/.test(value.text)) return false;
  if (/(?:\bcommit(?: is|ted as)?|"(?:oid|sha)"):? ?[`"]$/i.test(gap)) return true;
  if (value.text.length < 10 && gap.length > 16 && /(?:\*\*|\n *) ?- `$/.test(gap)) return name.telling !== "password";
  if (!at(/\]? \S+ \S|\]? \[\S+\]/y, text, value.end)) return false;
  const before = lineBefore(text, name.start);
  if (/^\r?\n[ *]*$/.test(gap)) return /^[ *]*[\da-f]{7,12} /.test(before);
  return (
    /^ +$/.test(gap) && /^(?:[[/]|[ *+] )[\w./-]*$/.test(before) && (name.telling === "hint" || before.endsWith("/"))
  );
};

const USER = /\b(?:user\w*|login|account|e?mail|root|admin|ssh|wi-?fi)\b|\w@\w/i;

/** "Pass" is mostly a verb or a test's result. What follows is then code, or the rest of a sentence. */
const isPassedOn: Lookalike = (text, name, value, gap) => {
  if (!/^pass$/i.test(name.text) || /^["'\]*]{0,2} *(?:[=-]>|:?=|:|→| is)[ *]*["'`]?$/.test(gap)) return false;
  if (/\s|=\{|<\w+>|\(\)$|^\$+\{|:$/.test(value.text)) return !USER.test(lineBefore(text, name.start));
  return /^\p{L}[a-z_-]*$|^_?[a-z]+(?:[A-Z][a-z]+)+$/u.test(value.text) && !USER.test(lineBefore(text, name.start));
};

const OTHER_FIELD = /[,{] ?["']([\w-]{1,40})["']: ?["']?$/;
const HOLDS_VALUE = /(?:val(?:ue)?|text|data|content|answer|default|input|string|body|code)$|^\w$/i;

/** A record's other fields hold its numbers, labels and ids. A strong name may yet say what the record is. */
const isOfOtherField: Lookalike = (_text, name, { text, isQuoted }, gap) => {
  const field = gap.match(OTHER_FIELD)?.[1];
  if (field === undefined || HOLDS_VALUE.test(field)) return false;
  if (!isQuoted && /^\d+$/.test(text)) return true;
  const isWeak = name.telling === "hint" || /[a-z]-pass$/.test(name.text);
  return isWeak && (!isMixed(text) || isSlug(text) || /uuid$/i.test(field));
};

/** In a list of settings: `DB_PASSWORD` - Password of the database. */
const isDescription: Lookalike = (_text, _name, { text, isQuoted }, gap) =>
  !isQuoted && /^`\*{0,2} (?:--?|—|–) $/.test(gap) && /^(?:password|credential|secret|token)s?$/i.test(text);

/** A server makes up the ids of its sessions, and a wallet the words of its phrase. */
const isNotOfItsKind: Lookalike = (text, name, value, gap) => {
  if (/session[_-]?id$/i.test(name.text))
    return !isHex(value.text) && !looksGenerated(value.text) && (isSlug(value.text) || /^[a-z]+\d?$/.test(value.text));
  if (/^phrase$/i.test(name.text) && /(?:recovery|seed) $/i.test(lineBefore(text, name.start)))
    return !isMixed(value.text) && value.text.split(/[\s-]/).length < 6 && !/^(?:["']?[:=]| is) ?["']?$/.test(gap);
  if (name.text === "identified by") return gap === " `" && !/create|alter|grant/i.test(lineBefore(text, name.start));
  // A record's `login` is a user's name.
  return (
    name.text === "login" && /^": ?"$/.test(gap) && /^[a-z-]+\d*$/i.test(value.text) && !looksGenerated(value.text)
  );
};

/** A colour in a design, and the class of the element that a label stands in. */
const isStyle: Lookalike = (text, name, value, gap) =>
  value.start < name.start
    ? /<\w+ [^<>]*class(?:Name)?="[^"<>]*">$/.test(lineBefore(text, name.start))
    : /^(?:\w+=)?#[\da-f]{6}$/i.test(value.text) && (/\w/.test(gap) || value.text.includes("="));

/** The telling word is within the long name of a folder or a branch, and another such name follows. */
const isInListing: Lookalike = (_text, name, value, gap) =>
  /^\d+(?:-[a-z]+){4,}$/.test(name.text) && !/[:=]/.test(gap) && isSlug(value.text);

/** A lock file has a package's version after its name. */
const isPackage: Lookalike = (_text, name, value, gap) =>
  gap.includes("[") && value.text.replace(/@\d+\.\d+\.\d+$/, "") === name.text;

const TERM = /web3|auth0|oauth2|e2e|base64|secp256k1|ed25519|sha256/gi;

/** A type or a variable in a program: its only digits are a term's, it has members, or it repeats the name. */
const isProgramName: Lookalike = (text, name, value, gap) => {
  if (value.isQuoted || !/(?::| =) $/.test(gap)) return false;
  if (at(/\w+::[a-z_]+\(/y, text, value.start)) return true;
  if (!at(/[;),]/y, text, value.end)) return false;
  const own = value.text.replace(/^!+|\(\w*\)$/g, "");
  const words = wordsOf(own);
  return (
    words.join() === wordsOf(name.text).join() ||
    (words.length > 3 && /^[A-Za-z]+$/.test(own.replace(TERM, "")) && /\d/.test(own))
  );
};

const LOOKALIKES = [
  isProgramName,
  isPackage,
  isCommit,
  isPassedOn,
  isOfOtherField,
  isDescription,
  isNotOfItsKind,
  isStyle,
  isInListing,
];

export function isSomethingElse(text: string, name: Name, value: Value): boolean {
  const gap = text.slice(name.end, Math.max(name.end, value.start));
  return LOOKALIKES.some((isIt) => isIt(text, name, value, gap));
}
