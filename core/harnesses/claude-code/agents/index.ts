import type { Fact, LoadFact } from "../../../model/facts";
import { relateForks } from "./forks";
import { relateGoals } from "./goals";
import { relateTeammates } from "./teammates";
import { relateTimers } from "./timers";
import { relateWorkflows } from "./workflows";

/** Works out who started each agent and turn, where that takes more than one record. */
export function relateAgents(facts: Fact[], load: LoadFact): Fact[] {
  return relateGoals(relateTimers(relateWorkflows(relateTeammates(relateForks(facts)))), load);
}
