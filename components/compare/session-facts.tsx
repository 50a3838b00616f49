"use client";

import type { ReactNode } from "react";
import { branchLabel, projectName } from "@/core/model/projects";
import type { Summary } from "@/core/model/session";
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

/** The browser renders it, as only that knows the reader's time zone. */
export function SessionFacts({ session }: { session: Summary }): ReactNode {
  return (
    <span suppressHydrationWarning className="block text-faint text-xs tabular-nums">
      {factsOf(session)}
    </span>
  );
}
