import { CircleCheck, TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { isOpen } from "@/core/model/alerts";
import { headline, isNotable } from "@/core/model/describe";
import { windowTokens } from "@/core/model/usage";
import type { Session } from "@/core/model/vocabulary";
import { formatCost, formatDate, formatDuration, formatTokens, plural, shortModel } from "@/core/util/format";
import { baseName } from "@/core/util/text";
import { ChannelTags } from "../ui/channel-tags";
import { DeciderFilter } from "./decider-filter";
import { SessionAlerts } from "./session-alerts";
import { SessionGaps } from "./session-gaps";

export function SessionHeader({
  session,
  links,
  children,
}: {
  session: Session;
  links: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { title, project, model, counts, usage, cost, startedAt, endedAt, channels } = session;
  const sentence = useMemo(() => headline(session), [session]);
  const facts = [
    session.imported && "imported",
    project && baseName(project),
    model && shortModel(model),
    formatDate(startedAt),
    formatDuration(endedAt - startedAt),
    plural(counts.rounds, "round"),
    windowTokens(usage) > 0 && `${formatTokens(windowTokens(usage))} in, ${formatTokens(usage.output)} out`,
    formatCost(cost, counts.unpriced),
    counts.copied > 0 && `${plural(counts.copied, "copied round")} counted elsewhere`,
  ];
  return (
    <div className="space-y-1.5 px-4 pt-3">
      <div className="flex flex-wrap items-baseline gap-x-6 gap-y-0.5">
        <h1 title={title} className="grow basis-96 truncate font-semibold text-base">
          {title}
        </h1>
        <div className="flex flex-wrap items-baseline gap-x-4">
          <p suppressHydrationWarning title={project ?? undefined} className="text-soft tabular-nums">
            {facts.filter(Boolean).join(" · ")}
          </p>
          <ChannelTags channels={channels} />
          {links}
        </div>
      </div>
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1">
        <p className="flex min-w-60 flex-1 items-center gap-2">
          {session.gaps || session.rounds.some(isNotable) || session.alerts.some(isOpen) ? (
            <TriangleAlert size={14} className="shrink-0 text-warn" />
          ) : (
            <CircleCheck size={14} className="shrink-0 text-good" />
          )}
          {sentence}
        </p>
        {children}
      </div>
      <SessionGaps />
      <SessionAlerts />
      <DeciderFilter />
    </div>
  );
}
