// Where a value that starts at some place ends.

export interface Value {
  text: string;
  start: number;
  /** After its closing quote, if it has one. */
  end: number;
  isQuoted: boolean;
  /** It only stands near its name, and nothing says that it is the value. */
  isLoose?: boolean;
}

export function at(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** What stands before a place on its line, as far as it matters. */
export function lineBefore(text: string, position: number): string {
  const before = text.slice(Math.max(0, position - 160), position);
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** A quote before a letter or an odd sign was an escaped one. */
const QUOTED =
  /(?:[bruLN@$]|br|rb)?("""|'''|["'`])((?:(?!\1)[^\n]|(?!`\*\*)\1(?=[\w!@#$%^*~-])|\1\1(?=\w)){1,1000})\1|[“„‘«「『] ?([^\n“”‘’«»「」『』]{1,200}?) ?[”“’»」』]/y;
/** What lies between two strings of a program or two quotations, as in `"password=" + password + "&"`. */
const BETWEEN_QUOTES = /^\s|^[),;+.\]}:]+(?:\s|$)|^[+.].*[+.]$|^\/?>.*</;
/** A connection string quotes with braces. Around a name or an expression, they are a template's. */
const BRACED = /(?<=; ?\w{1,20}=)\{(?![\w.()[\]'"]{1,200}(?:![rs])?\})((?:[^}\n]|\}\}){1,200})\}(?![^;"'`\s\\])/y;
/** Scripts that are written without spaces end a value. */
const RUN = /[^\s\0\u2013-\u201f\u2192\u2500-\u257f\u0e00-\u0e7f\u3000-\ud7af\uff00-\uffef]{1,1000}/y;
/** The end of a string or an element around it, or the next pair of a query or a connection string. */
const ENCLOSING_END =
  /["'`](?:$|[,;:)\]}>/]|\.$)|,["'][\w-]{1,40}["']|&[a-z]=|<\/|\]\]>|[;&,](?:[a-z][a-z_.-]{1,30}|(?:[A-Z][a-z]+){1,4}|[A-Z_]{3,30})=|;(?:User|Initial|Data|Integrated|Persist)$|:\*\)|\*\*[:.,]?$/;

const count = (text: string, part: string): number => text.split(part).length;

function trimmed(run: string): string {
  const cut = run.search(ENCLOSING_END);
  let value = cut < 0 ? run : run.slice(0, cut);
  for (let step = 0; step < 6; step++) {
    const last = value.slice(-1);
    const opening = "([{<".charAt(")]}>".indexOf(last));
    if (!(opening ? count(value, opening) < count(value, last) : /[,;.:\\]/.test(last))) break;
    value = value.slice(0, -1);
  }
  return value;
}

export function valueAt(text: string, position: number): Value | undefined {
  const quoted = at(QUOTED, text, position);
  if (quoted) {
    const { 0: whole, 2: plain, 3: typeset = "" } = quoted;
    const own = plain ?? typeset;
    if (BETWEEN_QUOTES.test(own)) return undefined;
    const start = position + whole.lastIndexOf(own, whole.length - own.length - 1);
    return { text: own, start, end: position + whole.length, isQuoted: true };
  }
  const [braces, braced] = at(BRACED, text, position) ?? [];
  if (braces && braced) return { text: braced, start: position + 1, end: position + braces.length, isQuoted: true };
  // A quote that is never closed, as in a line that was cut short.
  const start = position + (at(/["'`](?=\w)/y, text, position) ? 1 : 0);
  const own = trimmed(at(RUN, text, start)?.[0] ?? "");
  return own === "" || /^["'`]/.test(own) ? undefined : { text: own, start, end: start + own.length, isQuoted: false };
}
