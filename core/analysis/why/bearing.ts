// Whether a sentence bears on something that the model did. A few shared words are not enough: it has to name the
// command, the file or the words that were used, or be mostly about the same thing.

import { baseName } from "../../util/text";

/** A call or an answer, as text. */
export interface Deed {
  tool?: string;
  text: string;
  /** It is not a command line. */
  isProse?: boolean;
}

export interface Bearing {
  strength: number;
  /** What the two have in common, as the sentence writes it. */
  shared: string[];
}

/** Of a long input, such as a file's content, the start says what it is about. */
const MAX_DEED_CHARS = 2000;
/** A sentence of more terms than this only mentions a command's verb. */
const MAX_TERMS_BY_VERB = 7;
const OVERLAP = { terms: 3, share: 0.5 };

const STOP_WORDS = new Set(
  `a about after all also always an and any are as at be been before but by can could do does don each every for from has have how if in into is
  it its just let may me must my need never no not now of on once one only or other our should so some such than that the their them then there
  these they this those to up us use used user using want was we what when where which while who will with would you your`.split(
    /\s+/,
  ),
);

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]+/gu;

/** Enough to make "tests", "testing" and "tested" one word. */
function stem(word: string): string {
  const root =
    word.length > 4 ? word.replace(/(ing|ed|es|(?<!s)s|e)$/, "") : word.replace(/(?<=\w{2}[^s])s$|(?<=\w{3})e$/, "");
  return root.replace(/(\w)\1$/, "$1");
}

/** Each term, with the word that first gave it. Scripts written without spaces give every pair of characters. */
export function termsOf(text: string): Map<string, string> {
  const terms = new Map<string, string>();
  for (const word of text
    .replace(UNSPACED, " ")
    .toLowerCase()
    .match(/[\p{L}\p{N}]{2,}/gu) ?? []) {
    if (!STOP_WORDS.has(word) && !/^\d+$/.test(word) && !terms.has(stem(word))) terms.set(stem(word), word);
  }
  for (const run of text.match(UNSPACED) ?? []) {
    for (let index = 0; index + 1 < run.length; index++)
      terms.set(run.slice(index, index + 2), run.slice(index, index + 2));
  }
  return terms;
}

const QUOTED = /`([^`]+)`|"([^"]{3,80})"|“([^”]{2,80})”|「([^」]{1,80})」/g;
const TOKEN = /[\w@$~./-][\w@$~./:+=-]*/g;
const PLAIN_WORD = /^[a-z][\w:-]*$/i;
const FILE_NAME = /^[\w.-]*[a-z][\w-]*\.[a-z]\w{0,7}$/i;
/** A long flag, or a name of several parts. Two words with a hyphen are too often plain English. */
const IDENTIFIER = /^(?:--[a-z]+-[\w-]+|\w+(?:-\w+){2,}|[a-z\d]+_\w+|[a-z]+[A-Z]\w+|(?:[A-Z][a-z]+){3,}|[A-Z\d]+_\w+)$/;
/** These run the command that follows them. */
const RUNNERS = /^(?:run|exec|dlx|npx|bunx|uvx|sudo|time|env|xargs|do|then)$/;
/** What these are given is data, and every session uses them. */
const UTILITIES = /^(?:cd|ls|cat|echo|printf|head|tail|sed|awk|wc|sort|nl|test|for|if|done|fi|true|sleep|pwd|git)$/;

/** These say nothing without their program. */
const COMMON_VERBS =
  /^(?:add|api|branch|check|checkout|create|diff|get|list|log|new|pr|remote|remove|run|set|show|status|update|view)$/;

function tokensOf(text: string): string[] {
  return (text.match(TOKEN) ?? []).map((token) => token.replace(/[.:]+$/, ""));
}

function withoutPaths(text: string): string {
  return text.replace(TOKEN, (token) => (/\/.*\/|^[.~@]*\/|\/.*\.\w/.test(token) ? " " : token));
}

/** The words with which a command starts, before its flags and paths. */
function leadingWords(tokens: string[]): string[] {
  const end = tokens.findIndex((token) => !PLAIN_WORD.test(token));
  return tokens.slice(0, end < 0 ? undefined : end).map((word) => word.toLowerCase());
}

/** Each command of a line as its program and the word that says what it is to do, such as `npm run lint`. */
function commandsIn(line: string): string[][] {
  return line
    .replace(/<<.*|"[^"]*"|'[^']*'/gs, " - ")
    .split(/[;&|\n()]+/)
    .flatMap((command) => {
      const words = leadingWords(tokensOf(command.replace(/^\s*(?:\w+=\S* +)*/, "").replace(/ -C \S+/, "")));
      const runners = words.slice(0, 4).findLastIndex((word) => RUNNERS.test(word));
      const own = words.slice(0, Math.max(runners + 2, 2));
      return own.length > 0 && (own[0] === "git" || !UTILITIES.test(own[0] ?? "")) ? [own] : [];
    });
}

const spaced = (words: string[]): string => ` ${words.join(" ").toLowerCase()} `;

export function bearingOn({ text: whole, isProse }: Deed): (sentence: string, isOwn: boolean) => Bearing | undefined {
  const text = whole.slice(0, MAX_DEED_CHARS);
  const tokens = tokensOf(text);
  const [sequence, lower] = [spaced(tokens), text.toLowerCase()];
  const commands = isProse ? [] : commandsIn(text);
  const verbs = termsOf(
    commands
      .flatMap((words) => words.slice(1).slice(-1))
      .filter((verb) => !COMMON_VERBS.test(verb))
      .join(" "),
  );
  const terms = termsOf(withoutPaths(text));
  const files = tokens.filter((token) => FILE_NAME.test(baseName(token))).map((path) => `/${path.toLowerCase()}`);
  // An input of one word, such as a skill's name, is a name whatever it looks like.
  const names = new Set(
    isProse && tokens.length === 1 && !/\S\s+\S/.test(text) ? tokens : tokens.filter((token) => IDENTIFIER.test(token)),
  );

  const isNamed = (token: string): boolean =>
    names.has(token) ||
    (FILE_NAME.test(baseName(token)) &&
      files.some((path) => path.endsWith(`/${token.replace(/^@?\.?\/|^@/, "").toLowerCase()}`)));
  const isUsed = (quote: string): boolean => {
    if (isProse) return /\S\s+\S|[^\x20-\x7e]/.test(quote) && lower.includes(quote.toLowerCase());
    const words = leadingWords(tokensOf(quote)).slice(0, 3);
    if (words.length > 1) return !RUNNERS.test(words.at(-1) ?? "") && sequence.includes(spaced(words));
    return quote === words[0] && !UTILITIES.test(quote) && commands.some(([program]) => program === quote);
  };

  return (sentence, isOwn) => {
    const own = tokensOf(sentence);
    const quotes = [...sentence.matchAll(QUOTED)].map((found) => found.slice(1).join(""));
    const spelt = commands.filter((words) => words.length > 1 && spaced(own).includes(spaced(words)));
    const used = [...quotes.filter(isUsed), ...spelt.map((words) => words.join(" "))];
    const named = own.filter(isNamed);
    const said = termsOf(withoutPaths(sentence));
    const common = [...said].filter(([term]) => terms.has(term)).map(([, word]) => word);
    const share = common.length / (said.size || 1);
    const isAlike = common.length >= OVERLAP.terms && share >= OVERLAP.share && !/^[a-z]\S*( \S+)* -\w/.test(sentence);
    // A quoted command that is not this one is about something else, whatever its words.
    const isBrief = isOwn && said.size <= MAX_TERMS_BY_VERB;
    const hasVerb =
      isBrief && [...termsOf(withoutPaths(sentence.replace(QUOTED, ""))).keys()].some((term) => verbs.has(term));
    const signs =
      3 * Math.min(used.length, 2) + 2 * Math.min(new Set(named).size, 2) + 2 * Number(isAlike) + Number(hasVerb);
    if (signs === 0) return undefined;
    return {
      strength: signs + share,
      shared: [...new Set([...used, ...named, ...(isAlike || hasVerb ? common : [])])],
    };
  };
}
