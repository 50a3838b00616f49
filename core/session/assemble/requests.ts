// Joins the records that the channels keep of each request to the model.

import type { RequestIds } from "../../model/claims";
import type { FactOf } from "../../model/facts";
import type { RoundKind } from "../../model/rounds";
import { MAIN_THREAD } from "../../model/session";
import type { Usage } from "../../model/usage";
import { allTokens } from "../../model/usage";
import { append, compareText, firstOf, groupBy, indexAtTime, maxBy } from "../../util/collections";
import { digest } from "../../util/digest";
import { mostTrusted, type Placed, TRUST } from "../order";

type RequestFact = Placed<FactOf<"request">>;

export interface Request {
  id: string;
  /** In order of trust. */
  facts: RequestFact[];
  thread: string;
  kind: RoundKind;
  /** A moment at which it was under way, by which it is put in order. */
  at: number;
  /** The failed attempts that it repeats. */
  attempts: Request[];
}

export interface Requests {
  /** In order of time, with failed attempts folded into the request that repeated them. */
  list: Request[];
  find(ids: RequestIds): Request | undefined;
}

/** How much earlier than a request's start another record of it may be dated. */
const CLOCK_SLACK_MS = 250;

export function said<Field extends keyof RequestFact>(request: Request, field: Field): RequestFact[Field] | undefined {
  return firstOf(request.facts, (fact) => fact[field]);
}

/** Rows of one response repeat its usage, and the early ones hold a partial count. */
export function billed(request: Request): { usage?: Usage; longCacheWrite?: number } {
  const usage = maxBy(request.facts, (fact) => (fact.usage ? allTokens(fact.usage) : -1))?.usage;
  return { usage, longCacheWrite: said(request, "longCacheWrite") };
}

/** A response's stream opens with a count no higher than this. */
const OPENING_TOKENS = 32;
/** Prose and code have 3 to 5 characters to a token. */
const CHARS_PER_TOKEN = { likely: 4, possible: 8 };

/** Whether the only output count on record is the one that the response opened with. */
export function isUndercounted(request: Request): boolean {
  const counts = request.facts.filter(({ usage }) => usage);
  const output = billed(request).usage?.output ?? 0;
  if (counts.some(({ written }) => !written)) return false;
  const mayBeOpening = output <= OPENING_TOKENS && said(request, "stopReason") === undefined;
  const most = output * (mayBeOpening ? CHARS_PER_TOKEN.likely : CHARS_PER_TOKEN.possible);
  return counts.some(({ written }) => written && (written.characters > most || (mayBeOpening && written.hasCall)));
}

/** Whether more was written than the output count could pay for, as when a response broke off before its last count. */
export function outgrewCount(request: Request): boolean {
  const most = (billed(request).usage?.output ?? 0) * CHARS_PER_TOKEN.possible;
  return request.facts.some(({ written }) => written && written.characters > most);
}

export function hasFailed(request: Request): boolean {
  return said(request, "error") !== undefined;
}

function toRequest(id: string, unordered: RequestFact[]): Request {
  const facts = unordered.toSorted((a, b) => TRUST.indexOf(a.channel) - TRUST.indexOf(b.channel));
  const thread = facts.find((fact) => fact.thread !== MAIN_THREAD)?.thread ?? MAIN_THREAD;
  const kind = firstOf(facts, (fact) => fact.kind) ?? "main";
  const at = Math.min(...mostTrusted(facts).map((fact) => fact.startedAt ?? fact.at ?? 0));
  return { id, facts, thread, kind: kind === "main" && thread !== MAIN_THREAD ? "subagent" : kind, at, attempts: [] };
}

/** Gives the name of the request that some ids stand for. */
function namer(facts: RequestFact[]): (ids: RequestIds) => string | undefined {
  const ofMessage = new Map<string | undefined, string>();
  const ofLink = new Map<string | undefined, string>();
  for (const { ids } of facts)
    if (ids.message && ids.request && !ofMessage.has(ids.message)) ofMessage.set(ids.message, ids.request);
  const given = (ids: RequestIds): string | undefined => ids.request ?? ofMessage.get(ids.message) ?? ids.message;
  for (const { ids, answered } of facts) {
    const name = given(ids);
    if (ids.link && name && (answered || !ofLink.has(ids.link))) ofLink.set(ids.link, name);
  }
  return (ids) => given(ids) ?? ofLink.get(ids.link) ?? (ids.link && `reins_${digest(ids.link)}`);
}

function isNamed(request: Request): boolean {
  return request.facts.some(({ ids }) => ids.request ?? ids.message);
}

function wasUnderWay(request: Request, { at }: Request): boolean {
  const own = request.facts.filter((fact) => fact.channel !== "wire");
  const times = own.flatMap((fact) => [fact.startedAt ?? [], fact.endedAt ?? []].flat());
  return at >= Math.min(...times) - CLOCK_SLACK_MS && at <= Math.max(...times);
}

/** What an unnamed record shares with the other records of its request. */
function likenesses(request: Request): string[] {
  const { usage } = billed(request);
  const history = said(request, "history");
  return [
    ...(usage ? [JSON.stringify(usage)] : []),
    ...(history ? [`${request.thread}:${request.kind}:${history}`] : []),
  ];
}

/**
 * Some records have no id: the body of an attempt that failed, or any record of a client that logs no ids. Each joins
 * the request that it is a record of. Returns the new name of each that did.
 */
function adoptUnnamed(requests: Map<string, Request>): Map<string, string> {
  const adopted = new Map<string, string>();
  const stands = (request: Request): boolean =>
    isNamed(request) || request.facts.some((fact) => fact.channel === "wire" || fact.retried);
  const homes = [...requests.values()].filter(stands);
  const alike = new Map<string, Request[]>();
  for (const home of homes) for (const likeness of likenesses(home)) append(alike, likeness, home);

  for (const orphan of [...requests.values()].filter((request) => !stands(request)).sort((a, b) => b.at - a.at)) {
    const twins = likenesses(orphan).flatMap((likeness) => alike.get(likeness) ?? []);
    const isFree = (home: Request): boolean =>
      !billed(orphan).usage || !home.facts.some((fact) => fact.facet === orphan.facts[0]?.facet);
    const home =
      maxBy(twins.filter(isFree), (twin) => -Math.abs(twin.at - orphan.at)) ??
      homes.find(
        (other) =>
          other.thread === orphan.thread && other.kind === orphan.kind && isFree(other) && wasUnderWay(other, orphan),
      );
    if (home) {
      Object.assign(home, toRequest(home.id, [...home.facts, ...orphan.facts]));
      requests.delete(orphan.id);
      adopted.set(orphan.id, home.id);
    }
    for (const likeness of likenesses(orphan)) append(alike, likeness, home ?? orphan);
  }
  return adopted;
}

function repeats(next: Request, failed: Request): boolean {
  const same = (field: "history" | "span"): boolean =>
    said(failed, field) !== undefined && said(failed, field) === said(next, field);
  return same("span") || same("history") || said(failed, "retried") === true;
}

function foldRetries(ordered: Request[]): Request[] {
  const folded = new Set<Request>();
  for (const lane of groupBy(ordered, (request) => `${request.thread}:${request.kind}`).values()) {
    // Attempts that only the wire saw are dated by another clock, so an attempt is sought by likeness before place.
    const answered = groupBy(
      lane.filter((request) => !hasFailed(request)),
      (request) => said(request, "history"),
    );
    for (const [index, request] of lane.entries()) {
      if (!hasFailed(request)) continue;
      const next = lane[index + 1];
      const repeat = next && repeats(next, request) ? next : answered.get(said(request, "history") ?? "")?.[0];
      if (!repeat || folded.has(repeat)) continue;
      repeat.attempts.push(...request.attempts.splice(0), request);
      folded.add(request);
    }
  }
  return ordered.filter((request) => !folded.has(request));
}

function compareRequests(a: Request, b: Request): number {
  return a.at - b.at || compareText(a.id, b.id);
}

/** A request that was repeated is dated by the client from its first attempt, which would put it before that attempt. */
function afterItsAttempts(ordered: Request[]): void {
  const failures = ordered.filter(hasFailed).map((failure) => ({ failure, at: failure.at }));
  for (const request of ordered) {
    const ended = Math.max(...request.facts.flatMap((fact) => (fact.channel === "wire" ? [] : (fact.endedAt ?? []))));
    const [first, last] = [request.at - 1, ended - 1].map((time) => indexAtTime(failures, time, ({ at }) => at) + 1);
    for (const { failure, at } of failures.slice(first, last)) {
      if (failure !== request && failure.thread === request.thread && repeats(request, failure)) request.at = at + 1;
    }
  }
}

export function joinRequests(facts: RequestFact[]): Requests {
  const nameOf = namer(facts);
  const groups = groupBy(facts, (fact) => nameOf(fact.ids));
  const requests = new Map([...groups].map(([id, own]) => [id, toRequest(id, own)]));
  const adopted = adoptUnnamed(requests);
  const all = [...requests.values()].sort(compareRequests);
  afterItsAttempts(all);
  return {
    list: foldRetries(all.sort(compareRequests)),
    find(ids) {
      const name = nameOf(ids);
      return name === undefined ? undefined : requests.get(adopted.get(name) ?? name);
    },
  };
}
