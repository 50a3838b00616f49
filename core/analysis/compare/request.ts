// What the model was sent first in each session: its tools, and the rest by source.

import type { SourceKind } from "../../model/sources";
import { SOURCE_NAMES } from "../../model/sources";
import { type Passage, passagesOf } from "../../session/context/passages";
import { turnDetail } from "../../session/details";
import { withSlashes } from "../../util/recorded-paths";
import type { Subject } from "./subject";
import { compareTexts, type Named, notCompared } from "./texts";
import { both, type Difference, nameOf, type Pair, SIDES, type Texts } from "./vocabulary";

export const PROMPT = "Prompt";
const WRITTEN_BY_PEOPLE: SourceKind[] = ["instructions", "memory", "output_style", "skill", "agent", "user"];
/** A client wraps the same reminder in tags for one model, and not for another. */
const WRAPPER = /^<[\w-]+>\n|\n<\/[\w-]+>$/g;

function named(subject: Subject, { source: { kind, path, hook }, part, label, text: raw }: Passage): Named {
  const text = WRITTEN_BY_PEOPLE.includes(kind) ? subject.placeless(raw) : subject.steady(raw);
  if (part === "tools") return { name: label ?? "tool", source: { kind }, raw, text };
  // A list takes its path from whichever entry has one.
  const place = label?.endsWith(" list") ? undefined : (hook ?? (path && withSlashes(path)));
  const own = place ? subject.withoutScratch(place).replace(/^<project>\//, "") : label;
  const name = kind === "user" ? PROMPT : [SOURCE_NAMES[kind], own].filter(Boolean).join(" · ");
  return {
    name,
    source: { kind, path: place && path, hook },
    raw,
    text: kind === "user" ? text.trim() : text.trim().replace(WRAPPER, "").trim(),
  };
}

function passages(subject: Subject, areTools: boolean): Named[] {
  const { contexts, first } = subject;
  const pieces = (first ? contexts.of(first).pieces : []).filter(
    ({ part, text }) =>
      (part === "tools") === areTools && !(part === "system" && contexts.harness.messages.isVolatile?.(text)),
  );
  return passagesOf(pieces).map((passage) => named(subject, passage));
}

function promptOf(subject: Subject): Named[] {
  const { session, first, contexts } = subject;
  const turn = session.turns.find(({ id }) => id === first?.turn) ?? session.turns[0];
  const raw = turn && turnDetail(turn, contexts.load).prompt;
  return raw ? [{ name: PROMPT, source: { kind: "user" }, raw, text: subject.placeless(raw).trim() }] : [];
}

/** Channels know more or less of a text's source, so the same text may go by two names. */
function withoutRenamed(texts: Texts): Texts {
  const { differences } = texts;
  const isRenamed = ({ a, b }: Difference): boolean =>
    (a === null || b === null) && differences.some((other) => other.a === b && other.b === a);
  const left = differences.filter((difference) => !isRenamed(difference));
  const renamed = differences.filter((difference) => difference.a !== null && isRenamed(difference));
  return { ...texts, differences: left, same: [...texts.same, ...renamed.map(({ name }) => name)] };
}

export function compareRequests(subjects: Pair<Subject>): { tools: Texts; request: Texts } {
  const seen = both(subjects, ({ contexts, first }) => first && contexts.of(first));
  const lacking = SIDES.filter((side) => !seen[side]?.isWhole);
  const compared = (areTools: boolean): Texts => compareTexts(both(subjects, (own) => passages(own, areTools)));
  if (lacking.length === 0) return { tools: compared(true), request: withoutRenamed(compared(false)) };

  const names = lacking.map(nameOf).join(" and ");
  const prompts = both(subjects, promptOf);
  const hasPrompts = prompts.a.length > 0 && prompts.b.length > 0;
  const reasons = new Set(lacking.map((side) => seen[side]?.missing ?? "No request was recorded."));
  const gap = `The first request of ${names} is not wholly on record, so ${hasPrompts ? "only the prompts are" : "it is not"} compared.`;
  const gaps = [[gap, ...reasons].join(" ")];
  return {
    tools: notCompared([`The tools of ${names} are not on record.`]),
    request: hasPrompts ? compareTexts(prompts, gaps) : notCompared(gaps),
  };
}
