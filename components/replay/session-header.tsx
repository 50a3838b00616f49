import { CircleCheck, CircleSlash, TriangleAlert, Users } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { isOpen } from "@/core/model/alerts";
import { DECIDER_NAMES } from "@/core/model/decision-words";
import { describeRounds } from "@/core/model/describe";
import { headline } from "@/core/model/headline";
import { isNotable, isNotableTurn } from "@/core/model/notable";
import { sessionPath } from "@/core/model/paths";
import { describeTeam } from "@/core/model/team";
import { describeCost, describeUsage, windowTokens } from "@/core/model/usage";
import { sharesOf } from "@/core/session/deciders/tally";
import { formatDate, formatDuration, plural, shortModel } from "@/core/util/format";
import { AlertLine } from "../alerts/alert-line";
import { Button } from "../ui/button";
import { ChannelTags } from "../ui/channel-tags";
import { DeciderTag } from "../ui/decider";
import { Link } from "../ui/link";
import { SessionPlace } from "../ui/session-place";
import { useReplay } from "./replay-context";
import { RoundLink } from "./round-link";
import { SessionDrift } from "./session-drift";

const LATEST_ALERTS = 3;

/** Sums up who decided anything unusual. Each part filters the timeline. */
function DeciderFilter(): ReactNode {
  const { session, query, change } = useReplay();
  const shares = useMemo(() => sharesOf(session), [session]);
  if (shares.length === 0 && !query.by) return null;
  const filter = (by: string): void =>
    change(
      query.by === by
        ? { by: undefined, view: "rounds" }
        : { by, round: undefined, turn: undefined, thread: undefined },
    );
  return (
    <fieldset aria-label="Who decided" className="-ml-1.5 flex flex-wrap gap-x-1.5">
      {shares.map(({ by, phrase }) => (
        <Button
          key={by}
          aria-pressed={query.by === by}
          title={query.by === by ? "Show every step again" : "Show only these steps"}
          onClick={() => filter(by)}
          className="flex items-center gap-1.5 rounded-md border border-transparent px-1.5 py-0.5 text-soft text-xs hover:bg-hover aria-pressed:border-accent aria-pressed:bg-selected"
        >
          <DeciderTag by={by}>{DECIDER_NAMES[by]}</DeciderTag> {phrase}
        </Button>
      ))}
      {query.by && !shares.some(({ by }) => by === query.by) && (
        <Button
          onClick={() => change({ by: undefined, view: "rounds" })}
          className="px-1.5 text-accent text-xs hover:underline"
        >
          Show every step again
        </Button>
      )}
    </fieldset>
  );
}

/** The session's latest open alerts. Each leads to its round. */
function SessionAlerts(): ReactNode {
  const { session, change } = useReplay();
  const open = session.alerts.filter(isOpen);
  if (open.length === 0) return null;
  return (
    <nav aria-label="Alerts of this session" className="flex items-center gap-2">
      {open.slice(-LATEST_ALERTS).map((alert) => (
        <Button
          key={alert.id}
          className="min-w-0"
          onClick={() =>
            change({ round: alert.round, turn: undefined, thread: undefined, tab: undefined, by: undefined })
          }
        >
          <AlertLine alert={alert} />
        </Button>
      ))}
      {open.length > LATEST_ALERTS && (
        <span className="shrink-0 text-faint text-xs">and {open.length - LATEST_ALERTS} earlier</span>
      )}
    </nav>
  );
}

/** What the replay lacks. Unlike an alert, this cannot be dismissed. */
function SessionGaps(): ReactNode {
  const { gaps } = useReplay().session;
  if (!gaps) return null;
  return (
    <ul aria-label="Gaps in the recording" className="max-h-16 overflow-y-auto">
      {gaps.map(({ message, after }, index) => (
        <li key={index} className="flex items-center gap-2">
          <CircleSlash size={14} className="shrink-0 text-warn" />
          <span>
            <span className="font-medium text-warn">Gap</span>
            {after && " after "}
            {after && <RoundLink id={after} />}: {message}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** The other sessions of its team. */
function SessionTeam(): ReactNode {
  const { id, team } = useReplay().session;
  if (!team) return null;
  return (
    <nav aria-label="Team" className="flex flex-wrap items-center gap-x-2">
      <Users size={14} className="shrink-0 text-source-agent" />
      {describeTeam(id, team)}
      {team.members
        .filter(({ session }) => session !== id)
        .map(({ session, name = "the lead" }) => (
          <Link key={session} href={sessionPath(session)} className="text-accent hover:underline">
            Open {name}
          </Link>
        ))}
    </nav>
  );
}

export function SessionHeader({ links, children }: { links: ReactNode; children: ReactNode }): ReactNode {
  const { session } = useReplay();
  const { title, model, counts, usage, startedAt, endedAt, channels } = session;
  const sentence = useMemo(() => headline(session), [session]);
  const rounds = useMemo(() => describeRounds(session.rounds), [session]);
  const facts = [
    session.imported && "imported",
    model && shortModel(model),
    formatDate(startedAt),
    formatDuration(endedAt - startedAt),
    rounds,
    windowTokens(usage) > 0 && describeUsage(usage, counts.undercounted),
    describeCost(session),
    counts.copied > 0 && `${plural(counts.copied, "copied round")} counted elsewhere`,
  ];
  return (
    <div className="space-y-1.5 px-4 pt-3">
      <div className="flex flex-wrap items-baseline gap-x-6 gap-y-0.5">
        <h1 title={title} className="grow basis-96 truncate font-semibold text-base">
          {title}
        </h1>
        <div className="flex flex-wrap items-baseline gap-x-4">
          <SessionPlace session={session} className="max-w-md text-soft" />
          <p suppressHydrationWarning className="text-soft tabular-nums">
            {facts.filter(Boolean).join(" · ")}
          </p>
          <ChannelTags channels={channels} />
          {links}
        </div>
      </div>
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1">
        <p className="flex min-w-60 flex-1 items-center gap-2">
          {session.gaps ||
          session.rounds.some(isNotable) ||
          session.turns.some(isNotableTurn) ||
          session.alerts.some(isOpen) ? (
            <TriangleAlert size={14} className="shrink-0 text-warn" />
          ) : (
            <CircleCheck size={14} className="shrink-0 text-good" />
          )}
          {sentence}
        </p>
        {children}
      </div>
      <SessionTeam />
      <SessionGaps />
      <SessionDrift />
      <SessionAlerts />
      <DeciderFilter />
    </div>
  );
}
