"use client";

import { ArrowLeft, Bell, BellOff, BellRing, CircleCheck, Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import type { AlertGroup, AlertView } from "@/core/analysis/alerts/groups";
import type { ListedAlert } from "@/core/model/alerts";
import { alertPath } from "@/core/model/paths";
import { projectName } from "@/core/model/projects";
import { formatDate, plural } from "@/core/util/format";
import { Button } from "../ui/button";
import { Fold } from "../ui/fold";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { Placeholder } from "../ui/placeholder";
import { soFar } from "../ui/so-far";
import { useAlertActions } from "./actions";
import { AlertBody } from "./alert-card";
import { AlertIcon } from "./alert-line";

const VIEWS = [
  { name: "open", title: "Open", empty: "No loops and no pitfalls" },
  { name: "notes", title: "Notes", empty: "No notes" },
  { name: "silenced", title: "Dismissed and muted", empty: "Nothing is dismissed or muted" },
] as const;

function AlertRow({ alert }: { alert: ListedAlert }): ReactNode {
  const { message, session, at } = alert;
  const head = (
    <>
      <AlertIcon alert={alert} />
      <span className="min-w-0 flex-1">
        <span className="line-clamp-2 wrap-anywhere">{message}</span>
        <span className="block truncate text-faint text-xs">
          {[projectName(session), session.title].filter(Boolean).join(" · ")}
        </span>
      </span>
      <time suppressHydrationWarning className="shrink-0 text-faint text-xs tabular-nums">
        {formatDate(at)}
      </time>
    </>
  );
  return (
    <Fold head={head}>
      {() => (
        <div className="pt-1 pr-3 pb-3 pl-13">
          <AlertBody alert={alert} project={session.project}>
            <Link href={alertPath(alert)} className="control">
              Open the replay
            </Link>
          </AlertBody>
        </div>
      )}
    </Fold>
  );
}

function Group({ group, view, isPartial }: { group: AlertGroup; view: AlertView; isPartial: boolean }): ReactNode {
  const { kind, title, description, isMuted, total, sessions, comebacks, latest } = group;
  const { silence } = useAlertActions();
  return (
    <section aria-label={title} className="space-y-2">
      <div className="flex items-end gap-4">
        <div className="min-w-0 flex-1">
          <h2 className="font-semibold text-sm">
            {title}
            <span className="ml-2 font-normal text-faint text-xs">
              {total > 0 ? `${total.toLocaleString("en-US")} in ${plural(sessions, "session")}` : "none on record"}
              {soFar(isPartial)}
            </span>
          </h2>
          <p className="text-soft">{description}</p>
        </div>
        <Button onClick={() => silence(kind, !isMuted)}>
          {isMuted ? <Bell size={13} /> : <BellOff size={13} />} {isMuted ? "Unmute" : "Mute"}
        </Button>
      </div>
      {comebacks.map(({ name, times, sessions: within, inWindow }) => (
        <p key={name} className="text-soft wrap-anywhere">
          <span className="font-medium text-ink">{name}</span>: {plural(times, "time")} in {plural(within, "session")}.
          {inWindow > 0 && ` In ${plural(inWindow, "session")}, the model had its text in the window.`}
        </p>
      ))}
      <div className="divide-y divide-line/60 overflow-hidden rounded-lg border empty:hidden">
        {latest.map((alert) => (
          <AlertRow key={alert.id} alert={alert} />
        ))}
        {total > latest.length && (
          <Link
            href={`/alerts?${new URLSearchParams({ show: view, kind, limit: String(latest.length * 4) })}`}
            scroll={false}
            className="block px-3 py-1.5 text-accent text-xs hover:bg-hover"
          >
            {(total - latest.length).toLocaleString("en-US")} more
          </Link>
        )}
      </div>
    </section>
  );
}

interface AlertsProps {
  view: AlertView;
  isOneKind: boolean;
  counts: Record<AlertView, number>;
  groups: AlertGroup[];
  /** Why the config is not used. */
  problem?: string;
  /** Some sessions are still to be read. */
  isPartial: boolean;
}

export function AlertsScreen({ view, isOneKind, counts, groups, problem, isPartial }: AlertsProps): ReactNode {
  const { isNotifying, toggleNotifying } = useAlertActions();
  return (
    <Page className="max-w-4xl space-y-6 px-4 py-6">
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="mr-3 font-semibold text-base">Alerts</h1>
        {VIEWS.map(({ name, title }) => (
          <Link
            key={name}
            href={`/alerts?show=${name}`}
            prefetch="auto"
            aria-current={name === view ? "page" : undefined}
            className="control"
          >
            {title}{" "}
            <span className="text-faint text-xs tabular-nums">
              {counts[name].toLocaleString("en-US") + soFar(isPartial)}
            </span>
          </Link>
        ))}
        <Button
          aria-pressed={isNotifying}
          onClick={toggleNotifying}
          title="Your browser must allow notifications from this page"
          className="control ml-auto"
        >
          {isNotifying ? <BellRing size={13} /> : <Bell size={13} />} Notify me
        </Button>
      </div>
      {problem && <p className="rounded-lg bg-bad/12 px-3 py-2 text-bad wrap-anywhere">{problem}</p>}
      {isOneKind && (
        <Link
          href={`/alerts?show=${view}`}
          prefetch="auto"
          className="flex w-fit items-center gap-1 text-accent hover:underline"
        >
          <ArrowLeft size={13} /> All kinds
        </Link>
      )}
      {groups.map((group) => (
        <Group key={group.kind} group={group} view={view} isPartial={isPartial} />
      ))}
      {groups.length === 0 && isPartial && (
        <Placeholder icon={Hourglass} title="None so far">
          The sessions are still being read.
        </Placeholder>
      )}
      {groups.length === 0 && !isPartial && (
        <Placeholder icon={CircleCheck} title={VIEWS.find(({ name }) => name === view)?.empty ?? ""}>
          {view === "open" && "When an agent loops, or its harness fails it, that shows here as it happens."}
        </Placeholder>
      )}
    </Page>
  );
}
