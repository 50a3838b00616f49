// The instructions in a window that bear on something the model did. They are candidates: that a text was present
// is no proof that it was the cause.

import type { Piece } from "../../model/context";
import { isStanding, type Source } from "../../model/sources";
import { isList, type Passage, passagesOf, placeIn } from "../../session/context/passages";
import { uniqueBy } from "../../util/collections";
import { startOf } from "../../util/text";
import { bearingOn, type Deed, type Sentence, termsOf } from "./bearing";

export interface Candidate {
  text: string;
  source: Source;
  label?: string;
  /** What it has in common with the action. */
  shared: string[];
}

export interface Candidates {
  /** The likeliest first. None where nothing in the window clearly bears on it. */
  ranked: Candidate[];
  /** Pairs about the same thing, of which one forbids and the other asks. */
  conflicts: { forbids: Candidate; asks: Candidate }[];
}

interface Statement extends Sentence {
  passage: Passage;
  offset: number;
  weight: number;
}

const MAX_RANKED = 5;
const MAX_CONFLICTS = 3;
/** Beside the best candidate, a text of the client's that scores less than this share is noise. */
const MIN_SHARE = 0.5;
const MAX_STATEMENT_CHARS = 500;
const SENTENCE_END = /(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])/;
const FENCE = /^\s*(?:`{3,}|~{3,})[^`]*$/;
const CLAUSE_END = /[;,，；—]|\bbut\b/;
const FORBIDDING =
  /\b(?:never|don['’]t|do not|must not|should not|shouldn['’]t|avoid|forbidden|instead of|rather than|no|not)\b|不要|不得|不能|禁止|切勿|避免/i;

/** What the user wrote for the purpose is likelier to be the cause than what every session is told. */
function weightOf({ source, label, part }: Piece, { tool, isProse }: Deed): number {
  if (part === "tools") return label === tool ? 0.6 : 0;
  if (isList({ label })) return isProse ? 0.8 : 0;
  if (source.path || source.kind === "hook" || source.kind === "instructions")
    return source.kind === "tool_result" ? 0 : 1.6;
  if (source.kind === "user") return 1.2;
  if (label === "deferred tools" || label === "attached file" || label === "file changed") return 0;
  return source.kind === "summary" ? 0.8 : Number(isStanding(source.kind));
}

function statementsOf(passage: Passage, weight: number): Statement[] {
  let isCode = false;
  return [...passage.text.matchAll(/^(?!\s*[{<#]|Contents of |Base directory ).+/gm)].flatMap(({ 0: line, index }) => {
    if (FENCE.test(line)) {
      isCode = !isCode;
      return [];
    }
    return line.split(SENTENCE_END).map((sentence) => {
      const text = startOf(sentence.replace(/^\s*([-*]|\d+\.)\s+/, "").trim(), MAX_STATEMENT_CHARS);
      return { text, passage, offset: index + line.indexOf(text), weight, isOwn: weight > 1, isCode };
    });
  });
}

/** The terms that stand after a word such as "never", as far as the end of its clause, and nowhere else. */
function forbiddenTerms(text: string): Set<string> {
  const clauses = text.split(CLAUSE_END).map((clause) => clause.split(FORBIDDING));
  const asked = termsOf(clauses.map(([before]) => before).join(" "));
  const forbidden = termsOf(clauses.flatMap(([, ...after]) => after).join(" "));
  return new Set([...forbidden.keys()].filter((term) => !asked.has(term)));
}

export function findCandidates(pieces: Piece[], deed: Deed): Candidates {
  const all = passagesOf(pieces).flatMap((passage) => {
    const weight = weightOf(passage, deed);
    return weight > 0 ? statementsOf(passage, weight) : [];
  });
  const bearingOf = bearingOn(deed);
  const scored = uniqueBy(all, ({ text }) => text)
    .flatMap((statement) => {
      const bearing = bearingOf(statement);
      return bearing ? { ...statement, shared: bearing.shared, score: bearing.strength * statement.weight } : [];
    })
    .sort((a, b) => b.score - a.score);
  const leading = scored
    .filter(({ score, isOwn }) => isOwn || score >= (scored[0]?.score ?? 0) * MIN_SHARE)
    .slice(0, MAX_RANKED)
    .map(({ text, passage, offset, isOwn, shared }) => ({
      isOwn,
      common: [...termsOf(shared.join(" ")).keys()],
      candidate: {
        text,
        source: placeIn(passage, [offset, offset + text.length]).source,
        label: passage.label,
        shared,
      },
    }));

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
