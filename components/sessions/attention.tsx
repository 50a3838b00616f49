import { Ban, CircleCheck, HeartPulse, type LucideIcon, TriangleAlert, Unplug, Webhook } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatDay, formatDays } from "@/core/util/days";
import { plural } from "@/core/util/format";
import { baseName } from "@/core/util/text";
import type { SessionFilter } from "@/core/views/session-filter";
import { CONCERN_KINDS, type Concern, type ConcernKind, type Overview } from "@/core/views/start-page/vocabulary";
import { useNow } from "../hooks/use-now";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Ticked } from "../ui/ticked";
import { Panel, TOGGLE } from "./panel";
import { formatWhen } from "./when";

const LOOKS: Record<ConcernKind, { noun: string; icon: LucideIcon; tone: string }> = {
  alert: { noun: "alert", icon: TriangleAlert, tone: "text-warn" },
  denial: { noun: "denial", icon: Ban, tone: "text-bad" },
  hook: { noun: "failing hook", icon: Webhook, tone: "text-warn" },
  gap: { noun: "recording gap", icon: Unplug, tone: "text-warn" },
  health: { noun: "health error", icon: HeartPulse, tone: "text-bad" },
};

function ConcernRow({ concern, now }: { concern: Concern; now: number }): ReactNode {
  const { kind, message, project, place, at, times, path } = concern;
  const { noun, icon: Icon, tone } = LOOKS[kind];
  return (
    <li>
      <Link
        href={path}
        title={`${message}\n${place}`}
        className="flex items-start gap-2 whitespace-nowrap px-3 py-0.75 leading-5 hover:bg-hover min-[112rem]:py-1.5"
      >
        <Icon size={13} role="img" aria-label={`${noun}:`} aria-hidden={false} className={`mt-1 shrink-0 ${tone}`} />
        <span className="min-w-0">
          <span className="block truncate min-[112rem]:line-clamp-2 min-[112rem]:whitespace-normal">
            <Ticked text={message} />
          </span>
          <span className="block truncate text-faint text-xs max-[112rem]:hidden">{place}</span>
        </span>
        {times > 1 && <span className="text-soft text-xs/5">×{times}</span>}
        <span className="ml-auto max-w-28 shrink-0 truncate pl-2 text-faint text-xs/5">
          {project && baseName(project)}
        </span>
        <span suppressHydrationWarning className="min-w-19 shrink-0 text-right text-faint text-xs/5 tabular-nums">
          {formatWhen(at, now)}
        </span>
      </Link>
    </li>
  );
}

function periodOf({ from, to }: SessionFilter, { first, last }: Overview["lastDay"]): string {
  if (from && to) return from === to ? `on ${from}` : `${from} to ${to}`;
  return from ? `since ${from}` : to ? `up to ${to}` : `last day of work, ${formatDays(first, last)}`;
}

interface AttentionProps {
  overview: Overview;
  /** More sessions may join the list. */
  isListing: boolean;
  filter: SessionFilter;
  onFilter(change: SessionFilter): void;
}

export function Attention({
  overview: { counts, concerns, spending, lastDay, unread },
  isListing,
  filter,
  onFilter,
}: AttentionProps): ReactNode {
  const isPartial = isListing || unread > 0;
  const period = periodOf(filter, lastDay) + (isPartial ? ", so far" : "");
  const now = useNow();
  const [chosen, setChosen] = useState<ConcernKind>();
  const present = CONCERN_KINDS.filter((kind) => counts[kind] > 0);
  const only = present.find((kind) => kind === chosen);
  if (present.length === 0 && isPartial)
    return (
      <Panel title="Needs attention" note={period}>
        <p className="m-auto px-6 pb-4 text-center text-faint">The sessions of that time are still being read.</p>
      </Panel>
    );
  if (present.length === 0)
    return (
      <Panel title="Needs attention" note={period}>
        <div className="m-auto space-y-1 px-6 pb-4 text-center">
          <p className="flex items-center justify-center gap-1.5 font-medium">
            <CircleCheck size={15} className="text-good" /> All quiet
          </p>
          <p className="text-faint text-xs">No open alert, denial, failing hook, recording gap or new health error.</p>
          {spending && !filter.from && !filter.to && (
            <Button onClick={() => onFilter({ from: spending.first })} className="text-accent text-xs hover:underline">
              Look back to {formatDay(spending.first, true)}
            </Button>
          )}
        </div>
      </Panel>
    );
  return (
    <Panel title="Needs attention" note={period}>
      <div className="flex flex-wrap gap-x-0.5 px-1.5 pb-1">
        {present.map((kind) => {
          const { noun, icon: Icon, tone } = LOOKS[kind];
          return (
            <Button
              key={kind}
              aria-pressed={kind === only}
              onClick={() => setChosen(kind === only ? undefined : kind)}
              className={TOGGLE}
            >
              <Icon size={12} className={tone} />
              {plural(counts[kind], noun)}
            </Button>
          );
        })}
      </div>
      <ul className="min-h-0 flex-1 overflow-y-auto border-t py-1">
        {concerns
          .filter(({ kind }) => !only || kind === only)
          .map((concern) => (
            <ConcernRow key={concern.path + concern.message} concern={concern} now={now} />
          ))}
      </ul>
    </Panel>
  );
}
