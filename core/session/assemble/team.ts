// What ties a session to the others of its team, where teammates run as sessions of their own.

import { factsOf } from "../../model/facts";
import type { Summary, Thread } from "../../model/session";
import { firstOf, groupBy, uniqueBy } from "../../util/collections";
import type { Placed } from "../order";

export function teamTies(
  facts: Placed[],
  threads: Thread[],
  earlier: Summary["spawned"] = [],
): Pick<Summary, "teammate" | "spawned"> {
  const own = factsOf(facts, "session").flatMap(({ teammate }) => teammate ?? []);
  const inProcess = new Set(threads.map(({ parentCall }) => parentCall));
  const reports = groupBy(factsOf(facts, "spawned"), ({ call }) => (inProcess.has(call) ? undefined : call));
  const calls = reports.size > 0 ? factsOf(facts, "call") : [];
  const found = [...reports].map(([call, reported]) => ({
    call,
    name: firstOf(reported, ({ name }) => name),
    team: firstOf(reported, ({ team }) => team),
    brief: calls.find((fact) => fact.call === call && fact.delegates)?.delegates,
  }));
  const spawned = uniqueBy([...earlier, ...found], ({ call }) => call);
  const teammate = {
    name: firstOf(own, ({ name }) => name),
    team: firstOf(own, ({ team }) => team),
    brief: firstOf(own, ({ brief }) => brief),
  };
  return { ...(own.length > 0 && { teammate }), ...(spawned.length > 0 && { spawned }) };
}
