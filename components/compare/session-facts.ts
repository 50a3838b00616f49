import { branchLabel, projectName } from "@/core/model/projects";
import type { Summary } from "@/core/model/vocabulary";
import { formatCost, formatDate, plural, shortId, shortModel } from "@/core/util/format";

/** What tells two runs of one prompt apart. */
export function factsOf({ id, model, startedAt, counts, cost, ...session }: Summary): string {
  const facts = [
    shortId(id),
    projectName(session),
    branchLabel(session),
    model && shortModel(model),
    formatDate(startedAt),
    plural(counts.rounds, "round"),
    counts.denied > 0 && `${counts.denied} denied`,
    counts.failed > 0 && `${counts.failed} failed`,
    formatCost(cost, counts.unpriced, counts.estimated),
  ];
  return facts.filter(Boolean).join(" · ");
}
