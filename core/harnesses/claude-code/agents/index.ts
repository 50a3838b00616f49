import { type Fact, factsOf, type LoadFact } from "../../../model/facts";
import { uniqueBy } from "../../../util/collections";
import { SCHEDULING_TOOLS } from "../common/names";
import { relateForks } from "./forks";
import { commandIn, relateGoals } from "./goals";
import { relateTeammates } from "./teammates";
import { relateTimers } from "./timers";
import { relateWorkflows } from "./workflows";

/** Works out who started each agent and turn, where that takes more than one record. */
export function relateAgents(facts: Fact[], load: LoadFact): Fact[] {
  return relateGoals(relateTimers(relateWorkflows(relateTeammates(relateForks(facts)))), load);
}

/** The goals that were set, and the calls that may start a turn or an agent much later. */
export function lastingOfAgents(earlier: Fact[]): Fact[] {
  const calls = factsOf(earlier, "call").filter(({ tool }) => tool === "Workflow" || SCHEDULING_TOOLS.includes(tool));
  return [
    ...uniqueBy(earlier.filter(commandIn), commandIn),
    ...uniqueBy(calls, ({ channel, tool, target }) => `${channel} ${tool} ${target}`),
  ];
}
