// The results of `reins prove`, with their responses. They count in no session's totals.

import { desc, eq } from "drizzle-orm";
import type { Experiment } from "../../core/analysis/prove/vocabulary";
import { experiments } from "../schema";
import type { Store } from "../store/connection";
import { loadSummary } from ".";

export function saveExperiment(store: Store, experiment: Experiment): void {
  const { id, session, at, question } = experiment;
  // It may have been pruned meanwhile.
  if (!loadSummary(store, session)) return;
  store
    .insert(experiments)
    .values({ id, session, round: question.round, at, experiment })
    .onConflictDoUpdate({ target: experiments.id, set: { experiment } })
    .run();
}

/** The latest first. */
export function experimentsOn(store: Store, round: string): Experiment[] {
  return store
    .select({ experiment: experiments.experiment })
    .from(experiments)
    .where(eq(experiments.round, round))
    .orderBy(desc(experiments.at))
    .all()
    .map(({ experiment }) => experiment);
}
