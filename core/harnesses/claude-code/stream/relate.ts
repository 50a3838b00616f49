// A stream's rows name no parent, most have no time, and its prompts are left out. Their order makes up for that.

import { opensTurn, type Signals } from "../../../model/claims";
import { type Fact, type FactOf, factsOf } from "../../../model/facts";
import { MAIN_THREAD } from "../../../model/session";
import { compareText, firstOf, groupBy, splitWhere, uniqueBy } from "../../../util/collections";
import { STREAM_KEY } from "./rows";
import { closingUsage } from "./usage";

interface Row {
  hints: Signals;
  at?: number;
  facts: Fact[];
}

/** What the other channels know, by the id of a response. */
type Seen = Map<string, FactOf<"request">[]>;

const TALLIES = ["loop", "total", "closing"];
const REBUILT = {
  missing: "Rebuilt from stream output, which lacks the system prompt, the tools, the prompt and all reminders.",
  isWhole: false,
};

const openingsIn = (facts: Fact[]): FactOf<"prompt">[] => factsOf(facts, "prompt").filter(opensTurn);
const isStreamed = ({ key }: Fact): boolean => key.startsWith(STREAM_KEY);

function seenElsewhere(facts: Fact[], seen: Seen): FactOf<"request">[] {
  return factsOf(facts, "request").flatMap(({ ids }) =>
    [ids.message, ids.request].flatMap((id) => seen.get(id ?? "") ?? []),
  );
}

/** A turn's opening rows are dated by the first that has a time, and any other row by the one before it. */
function dated(rows: Row[], seen: Seen): Row[] {
  const times = rows.map((row) => row.at ?? firstOf(seenElsewhere(row.facts, seen), (fact) => fact.endedAt));
  let next: number | undefined;
  const latest = rows
    .toReversed()
    .map(({ hints }, index) => {
      const own = times[rows.length - 1 - index];
      next = hints.kind === "result" ? undefined : (own ?? (next && next - 1));
      return next;
    })
    .reverse();
  let [at, isOpening] = [0, true];
  return rows.map(({ hints, facts }, index) => {
    at = Math.max(at + 1, (isOpening ? latest[index] : times[index]) ?? 0);
    isOpening = hints.kind === "result" || (isOpening && times[index] === undefined);
    return {
      hints,
      at,
      facts: facts.map((fact) => ({ ...fact, at, ...(fact.type === "request" && { endedAt: at }) })),
    };
  });
}

/** Each row once, though the same output was saved twice. */
function rowsOf(streamed: Fact[], seen: Seen): Row[] {
  const rows = [...groupBy(streamed, (fact) => fact.entry).values()].flatMap(([head, ...facts]) =>
    head?.type === "session" ? [{ hints: head.signals ?? {}, at: head.at, line: head.part ?? 0, facts }] : [],
  );
  const files = [...groupBy(rows, ({ hints }) => `${hints.file}`)]
    .sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b))
    .map(([, own]) => own.sort((a, b) => a.line - b.line));
  return uniqueBy(
    files.flatMap((own) => dated(own, seen)),
    ({ hints }) => hints.id,
  );
}

/** Each stretch ends with one result, or with several where a turn was followed by a background task's. */
function stretchesOf(rows: Row[]): Row[][] {
  const stretches = splitWhere(
    rows,
    ({ hints: before }, { hints }) =>
      before.file !== hints.file || (before.kind === "result" && hints.kind !== "result"),
  );
  return stretches.sort((a, b) => (a[0]?.at ?? 0) - (b[0]?.at ?? 0));
}

/** An `init` row stands for its turn's prompt, unless that is known from elsewhere. */
function promptsOf(rows: Row[], others: Fact[], seen: Seen, since: number): Fact[] {
  const results = rows.filter(({ hints }) => hints.kind === "result");
  const starts = rows.flatMap(({ hints }, index) => (hints.kind === "init" ? index : []));
  const until = rows.at(-1)?.at ?? 0;
  if (openingsIn(others).some(({ at = 0 }) => at > since && at <= until)) return [];
  if (starts.length === 0) return rows.flatMap(({ facts }) => openingsIn(facts));
  return starts.flatMap((start, order): Fact[] => {
    const facts = rows.slice(start, starts[order + 1]).flatMap((row) => row.facts);
    const [implied, ...written] = openingsIn(facts);
    if (!implied) return [];
    if (written.length > 0) return written.map((prompt) => ({ ...prompt, signals: implied.signals }));
    const carrier = seenElsewhere(facts, seen).find(({ opens, thread }) => opens && thread === MAIN_THREAD);
    const origin = results[order]?.hints.isTask ? "task" : "host";
    return [
      { ...implied, ref: carrier?.ref ?? implied.ref, prompt: { preview: carrier?.opens?.preview ?? "", origin } },
    ];
  });
}

/** A hook's run names only the tool, which is enough where just one call of it is under way. */
function withHookCalls(facts: Fact[]): Fact[] {
  const open = new Map<string, FactOf<"call">>();
  return facts.map((fact) => {
    if (fact.type === "call") open.set(fact.call, fact);
    if (fact.type === "result") open.delete(fact.call);
    if (fact.type !== "hook" || fact.call) return fact;
    const [only, other] = [...open.values()].filter(({ tool }) => fact.event.endsWith(`:${tool}`));
    return only && !other ? { ...fact, call: only.call, thread: only.thread } : fact;
  });
}

export function relateStreams(facts: Fact[]): Fact[] {
  if (!facts.some(isStreamed)) return facts;
  const others = facts.filter((fact) => !isStreamed(fact));
  const requests = factsOf(others, "request");
  const seen: Seen = new Map([
    ...groupBy(requests, ({ ids }) => ids.message),
    ...groupBy(requests, ({ ids }) => ids.request),
  ]);
  const hasTranscript = factsOf(others, "entry").length > 0;
  const lastEntries = new Map<string | undefined, string | undefined>();
  let since = 0;

  const completed = stretchesOf(rowsOf(facts.filter(isStreamed), seen)).flatMap((rows) => {
    const own = rows.flatMap((row) => row.facts);
    const twins = seenElsewhere(own, seen);
    const hasResponse = factsOf(own, "request").some(({ answered }) => answered);
    const prompts = promptsOf(rows, others, seen, since);
    since = rows.at(-1)?.at ?? since;
    // Only a stop at the budget is missing from a transcript.
    if (twins.some(({ channel }) => channel === "transcript") || (hasTranscript && !hasResponse))
      return factsOf(own, "end").filter(({ decision }) => decision.mechanism === "max_budget");
    const isCounted = twins.length > 0 || (requests.length > 0 && !hasResponse);
    const kept = withHookCalls(own).flatMap((fact): Fact[] => {
      if (fact.type === "prompt" && opensTurn(fact)) return [];
      if (fact.type === "request")
        return TALLIES.includes(fact.facet) || (isCounted && fact.retried) ? [] : [{ ...fact, rebuilt: REBUILT }];
      if (fact.type !== "entry") return [fact];
      const parent = lastEntries.get(fact.thread);
      lastEntries.set(fact.thread, fact.entry);
      return [{ ...fact, parent }];
    });
    return [...prompts, ...kept, ...(isCounted ? [] : closingUsage(own))];
  });
  return [...others, ...completed];
}
