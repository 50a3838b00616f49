// Completes the facts of a session from one another, thread by thread.

import { opensTurn, type RequestIds } from "../../model/claims";
import { apiError } from "../../model/decisions";
import { type Fact, type FactOf, factsOf, type Request, timeOf } from "../../model/facts";
import { MAIN_THREAD, type TurnOrigin } from "../../model/session";
import { extended, firstOf, groupBy, indexAtTime } from "../../util/collections";
import { text } from "../../util/json";
import { withInnerCalls } from "./inner-calls";
import { byRollout, withRounds } from "./rollout/rounds";
import { COMPLETED, SENT } from "./telemetry";

/** `own` are the facts of one thread, from all channels. `isTimed`: this version times each response but a warm-up's. */
function telemetryRounds(own: Fact[], isTimed: boolean): Request[] {
  const all = factsOf(own, "request");
  // A failed attempt has no id or usage by which it could be joined to the proxy's record of it.
  const isProxied = all.some(({ channel }) => channel === "wire");
  const logged = all.filter(({ channel }) => channel === "otel");
  const prompts = factsOf(own, "prompt").filter(({ channel }) => channel === "otel");
  return logged.flatMap((fact, index): Request[] => {
    const [before, after] = [logged[index - 1], logged[index + 1]];
    if (fact.facet === SENT) {
      if (!fact.error || isProxied) return [];
      const retried = after && !prompts.some(({ at = 0 }) => at > (fact.at ?? 0) && at <= (after.at ?? 0));
      return [{ ...fact, retried, end: apiError("inferred", fact.error) }];
    }
    if (fact.facet !== COMPLETED && (isTimed || fact.usage?.output === 0)) return [];
    return [{ ...fact, facet: COMPLETED, startedAt: before?.facet === SENT ? before.startedAt : undefined }];
  });
}

const nameOf = ({ keptAs, session }: Fact): string => keptAs ?? session;
const byTime = (a: Fact, b: Fact): number => timeOf(a) - timeOf(b);

/** Copies: the given facts are shared, and the steps that follow complete these in place. */
function withThreads(facts: Fact[]): Fact[] {
  const headings = factsOf(facts, "session").filter(({ signals }) => signals?.thread);
  const threads = new Map(headings.reverse().map((fact) => [nameOf(fact), text(fact.signals?.thread)]));
  return facts.map((fact) => {
    const thread = threads.get(nameOf(fact)) ?? nameOf(fact);
    return extended(fact, { thread: thread === fact.session ? MAIN_THREAD : thread });
  });
}

/** Finds the last request of the loop before a fact, within its turn. */
function requestFinder(own: Fact[]): (fact: Fact) => Request | undefined {
  const start = ({ startedAt, at = 0 }: Request): number => startedAt ?? at;
  const requests = factsOf(own, "request")
    .filter(({ error, kind }) => !error && (kind ?? "main") === "main")
    .sort((a, b) => start(a) - start(b));
  return ({ at = 0, promptId }) => {
    const before = requests[indexAtTime(requests, at, start)];
    return !before?.promptId || !promptId || before.promptId === promptId ? before : undefined;
  };
}

/** Hooks and telemetry do not say which response a call or an answer was in. */
function withResponses(own: Fact[]): Fact[] {
  const requestBefore = requestFinder(own);
  const calls = groupBy<string | undefined, FactOf<"call">>(factsOf(own, "call"), ({ call }) => call);
  const idsOf = (id: string | undefined): RequestIds | undefined => {
    const [first, ...others] = calls.get(id) ?? [];
    if (!first) return undefined;
    return firstOf([first, ...others], ({ ids }) => ids) ?? idsOf(first.parent) ?? requestBefore(first)?.ids;
  };
  for (const [id, facts] of calls) {
    const ids = idsOf(id);
    for (const fact of facts) fact.ids ??= ids;
  }
  return own.map((fact) => {
    const ids = fact.type === "answer" ? requestBefore(fact)?.ids : undefined;
    return fact.type === "answer" && ids ? { ...fact, type: "output", ids, whole: true } : fact;
  });
}

/** Settings can change with each turn, and differ between threads. */
function settingGates(own: Fact[]): Fact[] {
  const settings = factsOf(own, "session")
    .filter(({ signals }) => signals?.sandbox)
    .sort(byTime);
  const fullest = settings.filter(({ channel }) => channel === "transcript");
  const known = fullest.length > 0 ? fullest : settings;
  const calls = new Map(factsOf(own, "call").map((fact) => [fact.call, fact]));
  return [...calls.values()].map((fact) => {
    const { approval, sandbox } = known[indexAtTime(known, timeOf(fact), timeOf)]?.signals ?? {};
    return { ...fact, type: "gate", key: `${fact.key}+settings`, signals: { approval, sandbox } };
  });
}

function relateThread(given: Fact[], isTimed: boolean): Fact[] {
  const isRow = ({ channel, type }: Fact): boolean => channel === "transcript" && type !== "snapshot";
  const others = given.filter((fact) => !isRow(fact) && !(fact.channel === "otel" && fact.type === "request"));
  // A thread that was reverted goes on in another file.
  const logged = byRollout(given.filter(isRow)).flatMap(withRounds);
  const own = withInnerCalls([...logged, ...telemetryRounds(given, isTimed), ...others]);
  return [...withResponses(own), ...settingGates(own)];
}

/** The proxy knows a subagent by the name of its task, and the end of a session names no turn. */
function completeSession(facts: Fact[]): void {
  const delegations = factsOf(facts, "call").filter(({ delegates }) => delegates);
  const tasks = new Map(
    factsOf(facts, "prompt")
      .reverse()
      .map(({ thread, prompt }) => [thread, prompt.preview]),
  );
  const started = new Set(factsOf(facts, "gate").map(({ signals }) => signals.agent));
  const firsts = groupBy(factsOf(facts, "thread").sort(byTime), ({ thread }) => thread);
  for (const [thread, own] of firsts) {
    const named = own.find(({ description }) => description);
    const isTask = ({ target, at = 0 }: FactOf<"call">): boolean =>
      target === named?.description && at <= (named.at ?? 0);
    if (named && !started.has(thread)) named.parentCall = delegations.findLast(isTask)?.call;
    if (!named && !own.some(({ purpose }) => purpose)) for (const fact of own) fact.description = tasks.get(thread);
  }
  const about = factsOf(facts, "session");
  const turns = factsOf(facts, "prompt")
    .filter((fact) => fact.promptId && fact.thread === MAIN_THREAD && opensTurn(fact))
    .sort(byTime);
  for (const fact of about) if (fact.ended) fact.promptId ??= turns[indexAtTime(turns, timeOf(fact), timeOf)]?.promptId;

  const isHeadless = firstOf(about, ({ signals }) => signals?.isHeadless);
  const origin: TurnOrigin = isHeadless === undefined ? "unknown" : isHeadless ? "host" : "human";
  for (const fact of factsOf(facts, "prompt"))
    if (fact.prompt.origin !== "command") fact.prompt = { ...fact.prompt, origin };
  for (const fact of factsOf(facts, "request")) fact.opens &&= { ...fact.opens, origin };
  for (const fact of about) fact.signals = { isHeadless };
}

export function relate(given: Fact[]): Fact[] {
  const isTimed = factsOf(given, "request").some(({ facet }) => facet === COMPLETED);
  const threads = groupBy(withThreads(given), ({ thread }) => thread);
  const facts = [...threads.values()].flatMap((own) => relateThread(own, isTimed));
  completeSession(facts);
  // A prompt whose text telemetry withholds cannot be matched with another channel's.
  const hasTurns = facts.some(({ promptId, thread }) => promptId && thread === MAIN_THREAD);
  const isBlank = (fact: Fact): boolean =>
    fact.type === "prompt" && fact.channel === "otel" && fact.prompt.preview === "";
  return hasTurns ? facts.filter((fact) => !isBlank(fact)) : facts;
}
