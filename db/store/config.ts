import { DETECTORS, type Limits } from "../../core/analysis/alerts";
import { ConfigError, configReader, describeProblem } from "./config-file";
import { homeOf, type Store } from "./connection";

const readConfig = configReader(DETECTORS);

/** A config that cannot be read gives the standard thresholds and its problem. */
export function loadConfig(store: Store): { limits: Limits; problem?: string } {
  const home = homeOf(store);
  try {
    const { limits, problems } = readConfig(home);
    const [first] = problems;
    if (!first) return { limits };
    const outcome = Object.keys(limits).length === 0 ? " The standard thresholds hold." : "";
    return { limits, problem: describeProblem(home, first) + outcome };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { limits: {}, problem: error.message };
  }
}
