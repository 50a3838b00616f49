// Whether a sentence bears on something that the model did. A few shared words are not enough: it has to name the
// command, the file or the words that were used, or be mostly about the same thing.

import { maxBy } from "../../util/collections";
import { baseName } from "../../util/text";

/** A call or an answer, as text. */
export interface Deed {
  tool?: string;
  text: string;
  /** It is not a command line. */
  isProse?: boolean;
}

export interface Sentence {
  text: string;
  /** The user wrote it, not the client. */
  isOwn: boolean;
  /** It is a line of a code block. */
  isCode: boolean;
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
/** A long text has a few of any sentence's words by chance, so it must have more of them, and on one line. */
const OVERLAP = { short: { terms: 3, share: 0.5 }, long: { terms: 4, share: 0.6 } };
const MAX_SHORT_TERMS = 25;
/** A rule comes before the examples of it. */
const EXAMPLE_WEIGHT = 0.45;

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
const COMMAND = /`[a-z.][^`]* [^`]+`|^[a-z]\S*( \S+)* -\w/;
const FILE_NAME = /^[\w.-]*[a-z][\w-]*\.[a-z]\w{0,7}$/i;
/** A long flag, or a name of several parts. Two words with a hyphen are too often plain English. */
const IDENTIFIER = /^(?:--[a-z]+-[\w-]+|\w+(?:-\w+){2,}|[a-z\d]+_\w+|[a-z]+[A-Z]\w+|(?:[A-Z][a-z]+){3,}|[A-Z\d]+_\w+)$/;
/** These run the command that follows them. */
const RUNNERS = /^(?:run|exec|dlx|npx|bunx|uvx|sudo|time|env|xargs|do|then)$/;
/** After another program, as in `timeout git push`, these are what is really run. */
const WRAPPED = /^(?:git|gh|npm|pnpm|yarn|bun|cargo|go|uv|pip|docker|kubectl|make)$/;
/** What these are given is data, and every session uses them. */
const UTILITIES = /^(?:cd|ls|cat|echo|printf|head|tail|sed|awk|wc|sort|nl|test|for|if|done|fi|true|sleep|pwd|git)$/;

/** These say nothing without their program. */
const COMMON_VERBS =
  /^(?:add|api|branch|check|checkout|create|diff|get|list|log|new|pr|remote|remove|run|set|show|status|update|view)$/;

function tokensOf(text: string): string[] {
  return (text.match(TOKEN) ?? []).map((token) => token.replace(/[.:]+$/, ""));
}

/** The parts of a path or an address, and a file's ending, are not words of a sentence. */
function withoutPaths(text: string): string {
  return text.replace(TOKEN, (token) =>
    /\/.*\/|^[.~@]*\/|\/.*\.\w|\w@\w/.test(token) ? " " : token.replace(/(?<=\w)\.[a-z]{1,4}\.?$/, ""),
  );
}

/** The words with which a command starts, before its flags and paths. */
function leadingWords(tokens: string[]): string[] {
  const end = tokens.findIndex((token) => !PLAIN_WORD.test(token));
  return tokens.slice(0, end < 0 ? undefined : end).map((word) => word.toLowerCase());
}

function headOf(words: string[], program: number): string[] {
  const runner = words.slice(0, program + 4).findLastIndex((word) => RUNNERS.test(word));
  const head = words.slice(0, Math.max(runner, program) + 2);
  return head.slice(0, head.findLastIndex((word) => !RUNNERS.test(word)) + 1);
}

/** Each command of a line as its program and the word that says what it is to do, such as `npm run lint`. */
function commandsIn(line: string): string[][] {
  return line
    .replace(/<<.*|"[^"]*"|'[^']*'/gs, " - ")
    .split(/[;&|\n()]+/)
    .flatMap((command) => {
      const words = leadingWords(tokensOf(command.replace(/^\s*(?:\w+=\S* +)*/, "").replace(/ -C \S+/, "")));
      if (words.length === 0 || (words[0] !== "git" && UTILITIES.test(words[0] ?? ""))) return [];
      return WRAPPED.test(words[1] ?? "") ? [headOf(words, 1), headOf(words.slice(1), 0)] : [headOf(words, 0)];
    });
}

const spaced = (words: string[]): string => ` ${words.join(" ").toLowerCase()} `;

export function bearingOn({ text: whole, isProse }: Deed): (sentence: Sentence) => Bearing | undefined {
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
  const isLong = terms.size > MAX_SHORT_TERMS;
  const overlap = isLong ? OVERLAP.long : OVERLAP.short;
  const parts = isLong ? text.split("\n").map((line) => termsOf(withoutPaths(line))) : [terms];
  // An edit is about its own file, whichever others its content mentions.
  const files = (isProse && isLong ? tokens.slice(0, 1) : tokens)
    .filter((token) => FILE_NAME.test(baseName(token)))
    .map((path) => `/${path.toLowerCase()}`);
  // An input of one word, such as a skill's name, is a name whatever it looks like.
  const names = new Set(
    isProse && tokens.length === 1 && !/\S\s+\S/.test(text) ? tokens : tokens.filter((token) => IDENTIFIER.test(token)),
  );

  const isNamed = (token: string, isOwn: boolean): boolean =>
    names.has(token) ||
    (isOwn &&
      FILE_NAME.test(baseName(token)) &&
      files.some((path) => path.endsWith(`/${token.replace(/^@?\.?\/|^@/, "").toLowerCase()}`)));
  const isUsed = (quote: string, isOwn: boolean): boolean => {
    if (isProse) return /\S\s+\S|[^\x20-\x7e]/.test(quote) && lower.includes(quote.toLowerCase());
    const words = leadingWords(tokensOf(quote)).slice(0, 3);
    if (words.length > 1) return !RUNNERS.test(words.at(-1) ?? "") && sequence.includes(spaced(words));
    // The client's texts mention many programs in passing.
    return isOwn && quote === words[0] && !UTILITIES.test(quote) && commands.some(([program]) => program === quote);
  };

  return ({ text: sentence, isOwn, isCode }) => {
    const own = tokensOf(sentence);
    const quotes = [...sentence.matchAll(QUOTED)].map((found) => found.slice(1).join(""));
    const phrases = sentence.split(/[|,;]/).map((phrase) => spaced(tokensOf(phrase)));
    const spelt = commands.filter(
      (words) => words.length > 1 && phrases.some((phrase) => phrase.includes(spaced(words))),
    );
    const all = [
      ...new Set([...quotes.filter((quote) => isUsed(quote, isOwn)), ...spelt.map((words) => words.join(" "))]),
    ];
    const used = all.filter((one) => !all.some((other) => other !== one && other.includes(one)));
    // Code that has the same file or variable in it says nothing about it.
    const named = isCode ? [] : own.filter((token) => isNamed(token, isOwn));
    const said = termsOf(withoutPaths(sentence));
    const sharedWith = (other: Map<string, string>): string[] =>
      [...said].filter(([term]) => other.has(term)).map(([, word]) => word);
    const isPossible = sharedWith(terms).length >= overlap.terms;
    const common = maxBy((isPossible ? parts : [terms]).map(sharedWith), ({ length }) => length) ?? [];
    const share = common.length / (said.size || 1);
    // A command that is not this one is about something else, whatever its words.
    const isOther = !isProse && used.length === 0 && (isCode || COMMAND.test(sentence));
    const least = isCode ? OVERLAP.long : overlap;
    const isAlike = common.length >= least.terms && share >= least.share && !isOther;
    const isBrief = isOwn && !isOther && said.size <= MAX_TERMS_BY_VERB;
    const hasVerb =
      isBrief && [...termsOf(withoutPaths(sentence.replace(QUOTED, ""))).keys()].some((term) => verbs.has(term));
    const signs =
      3 * Math.min(used.length, 2) + 2 * Math.min(new Set(named).size, 2) + 2 * Number(isAlike) + Number(hasVerb);
    if (signs === 0) return undefined;
    return {
      strength: (signs + share) * (isCode ? EXAMPLE_WEIGHT : 1),
      shared: [...new Set([...used, ...named, ...(isAlike || hasVerb ? common : [])])],
    };
  };
}
