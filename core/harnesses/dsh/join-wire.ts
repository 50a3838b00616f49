// The log keeps none of the provider's ids, so its requests are matched with the proxy's by time and usage.

import { type Fact, type FactOf, factsOf, type RequestIds } from "../../model/facts";
import { groupBy, indexAtTime, maxBy } from "../../util/collections";

type Request = FactOf<"request">;

/** How far the log's times may be from the proxy's. Usage that is the same allows for more. */
const SLACK_MS = 50;
const SLACK_WITH_USAGE_MS = 60_000;

const laneOf = ({ thread, kind }: Request): string => `${thread}:${kind}`;
const usageOf = (request: Request): string | undefined =>
  request.usage && `${laneOf(request)}:${Object.entries(request.usage).sort()}`;
const distance = (logged: Request, { startedAt = 0 }: Request): number =>
  Math.max(0, (logged.startedAt ?? 0) - startedAt, startedAt - (logged.endedAt ?? 0));

/** The proxy's ids, by the name that the replay gave a request. */
function matches(logged: Request[], seen: Request[]): Map<string | undefined, RequestIds> {
  const found = new Map<string | undefined, RequestIds>();
  const taken = new Set<Request>();
  const match = (request: Request, candidates: Request[], slack: number): void => {
    const next = indexAtTime(candidates, request.startedAt ?? 0, ({ startedAt = 0 }) => startedAt);
    const free = candidates
      .slice(Math.max(0, next - 3), next + 5)
      .filter((other) => !taken.has(other) && distance(request, other) <= slack);
    const nearest = maxBy(free, (other) => -distance(request, other));
    if (!nearest || found.has(request.ids.message)) return;
    taken.add(nearest);
    found.set(request.ids.message, nearest.ids);
  };
  const [byUsage, byLane] = [groupBy(seen, usageOf), groupBy(seen, laneOf)];
  for (const request of logged) match(request, byUsage.get(usageOf(request) ?? "") ?? [], SLACK_WITH_USAGE_MS);
  for (const request of logged) match(request, byLane.get(laneOf(request)) ?? [], SLACK_MS);
  // The log may be from a container or a machine with another clock.
  for (const request of logged) match(request, byUsage.get(usageOf(request) ?? "") ?? [], Number.POSITIVE_INFINITY);
  return found;
}

export function joinWire(logged: Fact[], others: Fact[]): Fact[] {
  const seen = factsOf(others, "request").filter(({ channel }) => channel === "wire");
  const ids = matches(factsOf(logged, "request"), seen);
  // What a hook or a plugin adds after a call's result has no mark on the wire, but starts no turn.
  const answering = new Set(factsOf(others, "result").map(({ ref }) => ref[0]));
  return [
    ...logged.map((fact) =>
      "ids" in fact && fact.ids ? { ...fact, ids: ids.get(fact.ids.message) ?? fact.ids } : fact,
    ),
    ...others.map((fact) =>
      fact.type === "request" && answering.has(fact.ref[0]) ? { ...fact, opens: undefined } : fact,
    ),
  ];
}
