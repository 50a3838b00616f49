// A program may hold several conversations at once, as when a tool asks a model. On the wire only their openings differ.

import { type Fact, factsOf, type Request } from "../../model/facts";

/** For each request that its turn goes on from, the time of the next. */
function resumptions(requests: Request[]): Map<Request, number> {
  const latest = new Map<string | undefined, Request>();
  const resumed = new Map<Request, number>();
  for (const request of requests) {
    const before = latest.get(request.conversation);
    if (before && !request.opens) resumed.set(before, request.at ?? 0);
    latest.set(request.conversation, request);
  }
  return resumed;
}

/** A conversation that begins amid another's turn is a thread of its own. Where there is telemetry, that says. */
export function inConversations(facts: Fact[]): Fact[] {
  const all = factsOf(facts, "request");
  if (all.some(({ channel }) => channel !== "wire")) return facts;
  const requests = all.filter(({ kind, conversation }) => kind === "main" && conversation);
  const resumed = resumptions(requests);
  const aside = new Set<string>();
  const threads = new Map<number, string>();
  let busyUntil = 0;
  for (const request of requests) {
    const { conversation = "", opens, at = 0, ref } = request;
    if (opens && at < busyUntil) aside.add(conversation);
    if (aside.has(conversation)) threads.set(ref[0], `agent-${conversation.slice(-8)}`);
    else busyUntil = Math.max(busyUntil, resumed.get(request) ?? 0);
  }
  return facts.map((fact) => {
    const thread = threads.get(fact.ref[0]);
    if (!thread) return fact;
    return fact.type === "request" ? { ...fact, thread, kind: "subagent" } : { ...fact, thread };
  });
}
