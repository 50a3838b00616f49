// A teammate in the lead's process has two ids: NAME@TEAM in requests and telemetry, aNAME-HEX in hooks and its log.

import { type Fact, timeOf } from "../../../model/facts";
import { groupBy, uniqueBy } from "../../../util/collections";
import { nameInId } from "../common/names";

const LOGGED_ID = /^a(.+)-[0-9a-f]{16}$/;

export function relateTeammates(facts: Fact[]): Fact[] {
  if (!facts.some(({ thread }) => thread?.includes("@"))) return facts;
  const firsts = uniqueBy(
    facts.filter(({ at }) => at !== undefined),
    ({ thread }) => thread,
  ).sort((a, b) => timeOf(a) - timeOf(b));
  const logged = groupBy(firsts, ({ thread }) => thread?.match(LOGGED_ID)?.[1]);
  return facts.map((fact) => {
    // A name is free again once its teammate has been shut down.
    const named = logged.get(nameInId(fact.thread) ?? "");
    const twin = named?.findLast((first) => timeOf(first) <= timeOf(fact)) ?? named?.[0];
    return twin ? { ...fact, thread: twin.thread } : fact;
  });
}
