import type { Summary } from "@/core/model/vocabulary";
import { formatCost, formatDate, plural, shortId, shortModel } from "@/core/util/format";
import { baseName } from "@/core/util/text";

/** What tells two runs of one prompt apart. */
export function factsOf({ id, project, model, startedAt, counts, cost }: Summary): string {
  const facts = [
    shortId(id),
    project && baseName(project),
    model && shortModel(model),
    formatDate(startedAt),
    plural(counts.rounds, "round"),
    counts.denied > 0 && `${counts.denied} denied`,
    counts.failed > 0 && `${counts.failed} failed`,
    formatCost(cost, counts.unpriced),
  ];
  return facts.filter(Boolean).join(" · ");
}
