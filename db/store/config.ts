import { DETECTORS, type Limits } from "../../core/analysis/alerts";
import { parseConfig } from "../../core/analysis/config";
import type { UserPrices } from "../../core/model/price-book";
import { ConfigError, configReader, describeProblem } from "./config-file";
import { homeOf, type Store } from "./connection";

const readConfig = configReader((source) => parseConfig(source, DETECTORS));

export interface Settings {
  limits: Limits;
  prices: UserPrices;
  problem?: string;
  /** Of a file that has no problem. */
  checksum?: number;
}

/** A config that cannot be read gives the standard thresholds and its problem. */
export function loadConfig(store: Store): Settings {
  const home = homeOf(store);
  try {
    const { limits, prices, problems, checksum } = readConfig(home);
    const [first] = problems;
    if (!first) return { limits, prices, checksum };
    const outcome = Object.keys(limits).length === 0 && !first.isOfPrices ? " The standard thresholds hold." : "";
    return { limits, prices, problem: describeProblem(home, first) + outcome };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { limits: {}, prices: {}, problem: error.message };
  }
}
