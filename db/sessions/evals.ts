// The results of `reins eval`, which join a project's trend.

import { asc, eq } from "drizzle-orm";
import type { EvalRun } from "../../core/analysis/evals/vocabulary";
import { whyExcluded } from "../exclusions";
import { evalRuns } from "../schema";
import { homeOf, type Store, writing } from "../store/connection";

export function saveEvalRun(store: Store, run: EvalRun): void {
  const exclusion = whyExcluded(homeOf(store), run.project);
  if (exclusion) throw new Error(`These results are not kept: ${exclusion}`);
  writing(store, () => store.insert(evalRuns).values({ project: run.project, run }).run());
}

/** The earliest first. `project` has slashes. */
export function evalRunsOf(store: Store, project: string): EvalRun[] {
  return store
    .select({ run: evalRuns.run })
    .from(evalRuns)
    .where(eq(evalRuns.project, project))
    .orderBy(asc(evalRuns.id))
    .all()
    .map(({ run }) => run);
}
