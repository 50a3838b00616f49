// Joins what a script's source says it calls with what hooks, telemetry and rollouts saw run, under other ids.

import { type Fact, factsOf } from "../../model/facts";
import { append, firstOf, groupBy, indexAtTime } from "../../util/collections";
import { baseName } from "../../util/text";
import { isShell } from "./common/actions";
import { inScript, isInnerCall, SCRIPT_TOOL } from "./common/names";
import { refusalIn } from "./common/refusals";

/** The facts about one call. They are this module's to change. */
interface Call {
  id: string;
  facts: Fact[];
  tool: string;
  target: string;
  parent?: string;
  at: number;
  /** Left out while it has no result. */
  endedAt?: number;
}

const callOf = (fact: Fact): string | undefined => ("call" in fact ? fact.call : undefined);

function toCall([id, facts]: [string, Fact[]]): Call | [] {
  const proposals = factsOf(facts, "call");
  const [first] = proposals;
  // The proxy dates a call by its request, and a result by the next. The others know better.
  const timeOf = (own: Fact[]): number | undefined => (own.find(({ channel }) => channel !== "wire") ?? own[0])?.at;
  if (!first) return [];
  const { tool, target, parent } = first;
  return { id, facts, tool, target, parent, at: timeOf(proposals) ?? 0, endedAt: timeOf(factsOf(facts, "result")) };
}

/** A rollout gives a patch's paths in full, and in its own order. */
function isAlike(a: Call, b: Call): boolean {
  const aim = ({ tool, target }: Call): string => (isShell(tool) ? target : baseName(target));
  return a.tool === b.tool && aim(a) === aim(b);
}

function hasSignal({ facts }: Call, name: string): boolean {
  return factsOf(facts, "gate").some(({ signals }) => signals[name]);
}

/** Gives each call that was seen to its script, and takes its twin out of `written`. */
function adopt(seen: Call[], scripts: Call[], written: Map<string, Call[]>): Map<string, Call[]> {
  const made = new Map<string, Call[]>();
  for (const call of seen) {
    const last = indexAtTime(scripts, call.at, ({ at }) => at);
    let first = last;
    while (first > 0 && (scripts[first - 1]?.endedAt ?? 0) >= call.at) first--;
    const running = last < 0 ? [] : scripts.slice(first, last + 1);
    const twinIn = (test: (other: Call) => boolean): Call | undefined =>
      firstOf(running, ({ id }) => written.get(id)?.find(test));
    const twin = twinIn((other) => isAlike(other, call)) ?? twinIn(({ tool }) => tool === call.tool && !isShell(tool));
    const parent = twin?.parent ?? running[0]?.id;
    if (!parent) continue;
    if (twin) written.set(parent, written.get(parent)?.filter((other) => other !== twin) ?? []);
    for (const fact of twin?.facts ?? []) call.facts.push(Object.assign(fact, { call: call.id }));
    for (const fact of factsOf(call.facts, "call")) fact.parent = parent;
    append(made, parent, call);
  }
  return made;
}

/** The call that a script's output tells of, where that is beyond doubt. */
function subjectOf(script: Call, told: Fact[], seen: Call[], unseen: Call[]): Call | undefined {
  const all = [...seen, ...unseen];
  const isAll = hasSignal(script, "makesNoOtherCalls");
  if (all.length === 1 && isAll) return all[0];
  const error = firstOf(factsOf(script.facts, "result"), ({ errorHead }) => errorHead);
  if (error === undefined || told.length === 0) return undefined;
  const only = (calls: Call[]): Call | undefined => (calls.length === 1 ? calls[0] : undefined);
  const open = all.filter(({ endedAt }) => endedAt === undefined);
  const quoted = refusalIn(error)?.command;
  return (
    seen.find(({ facts }) => factsOf(facts, "result").some(({ errorHead }) => errorHead === error)) ??
    (quoted === undefined
      ? (only(open.filter((call) => seen.includes(call))) ?? (isAll ? only(open) : undefined))
      : only(open.filter(({ tool, target }) => isShell(tool) && quoted.includes(target))))
  );
}

/** The facts of a script, and of the calls in it that only its source shows. */
function settle(script: Call, told: Fact[], seen: Call[], unseen: Call[]): Fact[] {
  const subject = subjectOf(script, told, seen, unseen);
  const isTold = subject && told.length > 0;
  const hasVerdict = (facts: Fact[]): boolean => factsOf(facts, "result").some(({ isError }) => isError !== undefined);
  // A hook gets a command's output without its exit code.
  const addsToIt = isTold && (subject.endedAt === undefined || (hasVerdict(told) && !hasVerdict(subject.facts)));
  const handed = addsToIt ? told : told.filter(({ type }) => type === "hook");
  for (const fact of handed) Object.assign(fact, { call: isTold ? subject.id : script.id });
  // One failure is one call's.
  if (isTold) for (const result of factsOf(script.facts, "result")) result.isError = false;
  const ranToItsEnd = hasSignal(script, "ranToItsEnd");
  const known = unseen.filter((call) => (isTold && call === subject) || ranToItsEnd || script.endedAt === undefined);
  const ran = known.flatMap(({ id, facts: [first] }): Fact[] =>
    first && ranToItsEnd ? [{ ...first, type: "gate", key: `${first.key}+`, call: id, signals: { ran: true } }] : [],
  );
  return [...handed, ...known.flatMap(({ facts }) => facts), ...ran];
}

/** `own` are the facts of one thread. */
export function withInnerCalls(own: Fact[]): Fact[] {
  const byId = groupBy(own, callOf);
  const calls = [...byId].flatMap(toCall).sort((a, b) => a.at - b.at);
  const scripts = calls.filter(({ tool }) => tool === SCRIPT_TOOL);
  const written = groupBy(calls, ({ parent }) => parent);
  const seen = calls.filter(({ id }) => isInnerCall(id));
  const made = adopt(seen, scripts, written);
  const guesses = new Set([
    ...[...written.values()].flat().map(({ id }) => id),
    ...calls.map(({ id }) => inScript(id)),
  ]);
  const certain = own.filter((fact) => !guesses.has(callOf(fact) ?? ""));
  const settled = scripts.flatMap((script) =>
    settle(script, byId.get(inScript(script.id)) ?? [], made.get(script.id) ?? [], written.get(script.id) ?? []),
  );
  return [...certain, ...settled];
}
