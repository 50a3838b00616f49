// The instructions in a window that bear on something the model did. They are candidates: that a text was present
// is no proof that it was the cause.

import { isStanding, type Piece, type Source } from "../../model/vocabulary";
import { isList } from "../../session/context/passages";
import { sum } from "../../util/collections";
import { lineAt } from "../../util/markdown-file";

export interface Candidate {
  text: string;
  source: Source;
  label?: string;
  /** The words that it shares with the action. */
  shared: string[];
}

export interface Candidates {
  /** The likeliest first. */
  ranked: Candidate[];
  /** Pairs about the same thing, of which one forbids and the other asks. */
  conflicts: { forbids: Candidate; asks: Candidate }[];
}

interface Statement extends Omit<Candidate, "shared"> {
  terms: Map<string, string>;
  weight: number;
}

const MAX_RANKED = 8;
const MAX_CONFLICTS = 3;
/** Beside the best candidate, one that scores less than this share is noise. */
const MIN_SHARE = 0.2;
/** Of a long input, such as a file's content, the start says what it is about. */
const MAX_ACTION_CHARS = 2000;
const SENTENCE_END = /(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])/;
const FORBIDDING =
  /\b(?:never|don['’]t|do not|must not|should not|shouldn['’]t|avoid|forbidden|instead of|rather than|no|not)\b|不要|不得|不能|禁止|切勿|避免/i;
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
function termsOf(text: string): Map<string, string> {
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

/** What the user wrote for the purpose is likelier to be the cause than what every session is told. */
function weightOf({ source, label, part }: Piece, tool: string | undefined): number {
  if (part === "tools") return label === tool ? 0.6 : 0;
  if (source.path || source.kind === "hook" || source.kind === "instructions")
    return source.kind === "tool_result" ? 0 : 1.6;
  if (source.kind === "user") return 1.2;
  if (isList({ label }) || label === "deferred tools" || label === "attached file") return 0;
  return source.kind === "summary" ? 0.8 : Number(isStanding(source.kind));
}

function statementsOf(piece: Piece, weight: number): Statement[] {
  const { source, label } = piece;
  // The lines of a file that have no number are the client's heading for it.
  if (
    source.kind !== "hook" &&
    source.path &&
    source.line === undefined &&
    /^\s*(<\S+>\s*)?(\S.*\s*)?$/.test(piece.text)
  )
    return [];
  return [...piece.text.matchAll(/^(?!\s*[{<#]).+/gm)].flatMap(({ 0: line, index }) => {
    const place =
      source.line === undefined || source.kind === "hook"
        ? source
        : { ...source, line: source.line + lineAt(piece.text, index) - 1 };
    return line.split(SENTENCE_END).map((sentence) => {
      const text = sentence
        .replace(/^\s*([-*]|\d+\.)\s+/, "")
        .trim()
        .slice(0, 500);
      return { text, source: place, label, terms: termsOf(text), weight };
    });
  });
}

/** The terms that stand after a word such as "never", as far as the end of its clause. */
function forbiddenTerms(text: string): Set<string> {
  const clauses = text.split(/[;,，；—]|\bbut\b/).map((clause) => clause.split(FORBIDDING).slice(1).join(" "));
  return new Set(termsOf(clauses.join(" ")).keys());
}

export function findCandidates(pieces: Piece[], action: { tool?: string; text: string }): Candidates {
  const all = pieces.flatMap((piece) => {
    const weight = weightOf(piece, action.tool);
    return weight > 0 ? statementsOf(piece, weight) : [];
  });
  const statements = [...new Map(all.map((statement) => [statement.text, statement])).values()];
  const wanted = termsOf(action.text.slice(0, MAX_ACTION_CHARS));
  const rarity = new Map(
    [...wanted.keys()].map((term) => [
      term,
      Math.log(1 + statements.length / (statements.filter(({ terms }) => terms.has(term)).length || 1)),
    ]),
  );
  const scored = statements
    .map(({ terms, weight, ...about }) => {
      const common = [...terms].filter(([term]) => wanted.has(term));
      // A short sentence that is mostly shared words is about the action; a long one only mentions them.
      const score = (weight * sum(common, ([term]) => rarity.get(term) ?? 0)) / (terms.size + 3) ** 0.35;
      return {
        score,
        isOwn: weight > 1,
        common: common.map(([term]) => term),
        candidate: { ...about, shared: common.map(([, word]) => word) },
      };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const leading = scored.filter(({ score }) => score >= (scored[0]?.score ?? 0) * MIN_SHARE).slice(0, MAX_RANKED);

  const conflicts = leading.flatMap((forbids) => {
    const forbidden = forbiddenTerms(forbids.candidate.text);
    const disputed = forbids.common.filter((term) => forbidden.has(term));
    const asks = leading.find((other) => {
      const alsoForbidden = forbiddenTerms(other.candidate.text);
      const agreed = disputed.filter((term) => other.common.includes(term) && !alsoForbidden.has(term));
      // The client's own texts qualify each other all the time. That is no news.
      return (
        other !== forbids && (other.isOwn || forbids.isOwn) && agreed.length > 0 && agreed.length >= forbidden.size / 2
      );
    });
    return asks ? { forbids: forbids.candidate, asks: asks.candidate } : [];
  });
  return { ranked: leading.map(({ candidate }) => candidate), conflicts: conflicts.slice(0, MAX_CONFLICTS) };
}
