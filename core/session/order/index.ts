// Evidence comes in any order and more than once. After this step neither shows.

import { harnessOf } from "../../harnesses";
import type { Channel } from "../../model/channels";
import type { RequestIds } from "../../model/claims";
import type { FactOf } from "../../model/facts";
import { type Fact, factsOf, type LoadFact } from "../../model/facts";
import { MAIN_THREAD } from "../../model/session";
import { relateSpans } from "../../protocols/gen-ai/relate";
import { isExported } from "../../protocols/reins-spans/read";
import { compareText, extended } from "../../util/collections";
import { withEndings } from "../fingerprints/background";

/** By entry. Each thread that has no id is named after the first entry of its chain. */
function threadsByChain(facts: Fact[]): Map<string | undefined, string> {
  const threads = new Map<string | undefined, string>();
  if (!facts.some(({ type, thread }) => thread === undefined && type === "entry")) return threads;
  const entries = new Map(factsOf(facts, "entry").map((entry) => [entry.entry, entry]));
  for (const start of entries.values()) {
    const walked = new Set<string | undefined>();
    let entry = start;
    while (entry.thread === undefined && !threads.has(entry.entry) && !walked.has(entry.entry)) {
      walked.add(entry.entry);
      const parent = entries.get(entry.parent);
      if (!parent || parent.thread !== undefined) break;
      entry = parent;
    }
    for (const id of walked) threads.set(id, threads.get(entry.entry) ?? `agent-${entry.entry?.slice(0, 8)}`);
  }
  return threads;
}

/** By evidence. On the wire, a subagent is a conversation that opens with a prompt which some call handed out. */
function threadsByPrompt(facts: Fact[]): Map<number, string> {
  const threads = new Map<number, string>();
  if (!facts.some(({ channel }) => channel === "wire") || facts.some(({ type }) => type === "thread")) return threads;
  const delegated = new Set(factsOf(facts, "call").flatMap((call) => call.delegates ?? []));
  const byLineage = new Map<string | undefined, string>();
  for (const { channel, opens, lineage, ref } of factsOf(facts, "request")) {
    const thread =
      opens && delegated.has(opens.digest) ? `agent-${opens.digest.slice(0, 8)}` : byLineage.get(lineage?.before);
    if (channel !== "wire" || !thread || !lineage) continue;
    byLineage.set(lineage.whole, thread);
    threads.set(ref[0], thread);
  }
  return threads;
}

// Some gateways give every response the same id, and number each response's tool calls from zero. An id that is seen to
// stand for different things identifies nothing, so it is not used.

/** `answers` has each channel's together. */
function reused(
  answers: FactOf<"request">[],
  idOf: (ids: RequestIds) => string | undefined,
  markOf: (ids: RequestIds) => string | undefined,
): Set<string | undefined> {
  const [marks, ambiguous] = [new Map<string, string>(), new Set<string>()];
  let before: Channel | undefined;
  for (const { channel, ids } of answers) {
    if (channel !== before) marks.clear();
    before = channel;
    const id = idOf(ids);
    const mark = markOf(ids);
    if (id === undefined || mark === undefined) continue;
    if ((marks.get(id) ?? mark) !== mark) ambiguous.add(id);
    marks.set(id, mark);
  }
  return ambiguous;
}

function withoutReusedIds<Known extends Fact>(facts: Known[]): Known[] {
  const answers = factsOf(facts, "request").filter((fact) => fact.answered);
  const byLink = ({ link }: RequestIds): string | undefined => link;
  const requests = new Set([
    ...reused(
      answers,
      (ids) => ids.request,
      (ids) => ids.message,
    ),
    ...reused(answers, (ids) => ids.request, byLink),
  ]);
  const messages = reused(answers, (ids) => ids.message, byLink);
  if (requests.size + messages.size === 0) return facts;
  return facts.map((fact) => {
    if (!("ids" in fact) || !fact.ids) return fact;
    const { request, message, link } = fact.ids;
    const kept = {
      request: requests.has(request) ? undefined : request,
      message: messages.has(message) ? undefined : message,
    };
    return { ...fact, ids: { ...kept, link: link ?? ((kept.request ?? kept.message) ? undefined : fact.key) } };
  });
}

/** Most trusted first. The first two carry the client's own clock; the others, the time at which they reached Reins. */
export const TRUST: readonly Channel[] = ["transcript", "otel", "wire", "hooks"];

/** A fact whose thread is known. */
export type Placed<Known extends Fact = Fact> = Known & { thread: string };

const line = (fact: Fact): number => (fact.channel === "transcript" ? (fact.part ?? 0) : 0);

function compareFacts(a: Fact, b: Fact): number {
  if (a.channel !== b.channel) return TRUST.indexOf(a.channel) - TRUST.indexOf(b.channel);
  return (a.at ?? 0) - (b.at ?? 0) || line(a) - line(b) || a.key.length - b.key.length || compareText(a.key, b.key);
}

/** A row dated this long before the row that it follows was written after the clock was set back. */
const CLOCK_STEP_MS = 10 * 60_000;

/** A row with no time, or with one that cannot be right, is dated just after the row that it follows. */
function withSoundTimes(facts: Fact[]): Fact[] {
  const times = new Map<string | undefined, number>();
  const corrected = new Map<string | undefined, number>();
  for (const { entry, parent, at } of factsOf(facts, "entry").sort((a, b) => line(a) - line(b))) {
    const earliest = parent === undefined ? undefined : times.get(parent);
    const time = earliest !== undefined && (at === undefined || at < earliest - CLOCK_STEP_MS) ? earliest + 1 : at;
    if (time !== undefined && entry) times.set(entry, time);
    if (time !== undefined && entry && time !== at) corrected.set(entry, time);
  }
  if (corrected.size === 0) return facts;
  return facts.map((fact) => {
    const at = fact.channel === "transcript" ? corrected.get(fact.entry) : undefined;
    return at === undefined ? fact : { ...fact, at, ...(fact.type === "request" && { endedAt: at }) };
  });
}

/** `sorted` has each channel's facts together. */
function withoutRepeats(sorted: Fact[]): Fact[] {
  const seen = new Set<string>();
  return sorted.filter(({ channel, key }, index) => {
    if (channel !== sorted[index - 1]?.channel) seen.clear();
    return seen.size < seen.add(key).size;
  });
}

function inThread(fact: Fact, thread: string): Placed {
  const isThere = (own: Fact): own is Placed => own.thread === thread;
  return isThere(fact) ? fact : extended(fact, { thread });
}

/** Each fact once, by channel in order of trust and then by time. */
export function inOrder(facts: Fact[], load: LoadFact): Placed[] {
  const distinct = withoutReusedIds(withoutRepeats(withSoundTimes(facts).toSorted(compareFacts)));
  const related = relateSpans(distinct);
  const once = related === distinct ? distinct : related.sort(compareFacts);
  // What another Reins exported is complete already.
  const exported = once.some(({ channel }) => channel === "otel") ? once.filter(isExported) : [];
  const own = exported.length > 0 ? once.filter((fact) => !isExported(fact)) : once;
  const unique = harnessOf(once).relate?.(own, load).concat(exported).sort(compareFacts) ?? once;
  const [byChain, byPrompt] = [threadsByChain(unique), threadsByPrompt(unique)];
  return withEndings(unique).map((fact) =>
    inThread(fact, byPrompt.get(fact.ref[0]) ?? fact.thread ?? byChain.get(fact.entry) ?? MAIN_THREAD),
  );
}

/** Of facts in order, those of the most trusted channel. */
export function mostTrusted<Known extends Fact>(facts: Known[]): Known[] {
  return facts.filter((fact) => fact.channel === facts[0]?.channel);
}
