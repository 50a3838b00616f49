import {
  Ban,
  Bot,
  CircleCheck,
  CircleDashed,
  CircleX,
  FilePen,
  GitCommitHorizontal,
  GitPullRequest,
  Hourglass,
  type LucideIcon,
  TriangleAlert,
  User,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Excerpt } from "@/core/analysis/why/query";
import type { Summary } from "@/core/model/session";
import { allTokens, describeCost, describeTokens } from "@/core/model/usage";
import { formatDuration, plural, shortModel } from "@/core/util/format";
import { type OutcomeTag, outcomeTags } from "@/core/views/outcome-tags";
import { ACTIVE_MS } from "../hooks/use-now";
import { Marked } from "../text/marked";
import { ChannelTags } from "../ui/channel-tags";
import { SessionPlace } from "../ui/session-place";
import { formatWhen } from "./when";

/** They follow the list's own width, which is less than the window's where the panels stand beside it. */
export const COLUMNS =
  "grid grid-cols-[minmax(0,1fr)_4rem_4.25rem_7.5rem] items-center gap-x-3 px-4 @4xl:grid-cols-[minmax(0,1fr)_14rem_4rem_4.5rem_7.5rem] @6xl:grid-cols-[minmax(0,1fr)_19rem_4rem_5rem_4.5rem_5rem_8.5rem]";
export const UNLESS_NARROW = "@max-4xl:hidden";
export const WIDE_ONLY = "@max-6xl:hidden";

interface Tag {
  icon: LucideIcon;
  tone: string;
  label: string;
}

const LOOKS: Record<OutcomeTag["kind"], Omit<Tag, "label">> = {
  files: { icon: FilePen, tone: "text-soft" },
  commits: { icon: GitCommitHorizontal, tone: "text-soft" },
  pulls: { icon: GitPullRequest, tone: "text-soft" },
  passed: { icon: CircleCheck, tone: "text-good" },
  failed: { icon: CircleX, tone: "text-bad" },
  unchecked: { icon: CircleDashed, tone: "text-warn" },
};

interface RowProps {
  session: Summary;
  alerts: number;
  /** The place in a prompt by which the search found it. */
  found?: Excerpt;
  now: number;
}

function Tags({ session: { outcome, counts, pending }, alerts }: Pick<RowProps, "session" | "alerts">): ReactNode {
  const tags: Tag[] = outcomeTags(outcome).map(({ kind, label }) => ({ ...LOOKS[kind], label }));
  if (pending) tags.push({ icon: Hourglass, tone: "text-faint", label: "waiting to be read" });
  if (alerts > 0) tags.push({ icon: TriangleAlert, tone: "font-medium text-warn", label: plural(alerts, "alert") });
  if (counts.denied > 0) tags.push({ icon: Ban, tone: "text-bad", label: `${counts.denied} denied` });
  if (counts.subagents > 0) tags.push({ icon: Bot, tone: "text-faint", label: plural(counts.subagents, "subagent") });
  return tags.map(({ icon: Icon, label, tone }) => (
    <span key={label} className={`inline-flex shrink-0 items-center gap-1 ${tone}`}>
      <Icon size={12} />
      {label}
    </span>
  ));
}

export function SessionCells({ session, alerts, found, now }: RowProps): ReactNode {
  const { title, model, counts, usage, cost, startedAt, endedAt, channels } = session;
  const isActive = now - endedAt < ACTIVE_MS;
  const tags = <Tags session={session} alerts={alerts} />;
  return (
    <>
      <div className="min-w-0">
        <div title={title} className="truncate font-medium leading-5">
          {session.teammate && <span className="mr-1.5 text-source-agent">teammate {session.teammate.name}</span>}
          {title}
        </div>
        <div className="mt-0.5 flex h-4 flex-wrap items-center gap-x-2 overflow-hidden whitespace-nowrap text-faint text-xs">
          <SessionPlace session={session} className={found ? "@max-4xl:hidden" : "@max-4xl:max-w-44"} />
          {found ? (
            <span className="flex min-w-0 flex-1 items-center gap-1 text-soft">
              <User size={11} role="img" aria-hidden={false} aria-label="A prompt:" className="shrink-0" />
              <span className="truncate">
                <Marked text={found.excerpt} matches={[found.match]} />
              </span>
            </span>
          ) : (
            <>
              <span className="contents @4xl:hidden">{tags}</span>
              {model && <span className={UNLESS_NARROW}>{shortModel(model)}</span>}
              {channels.some((channel) => channel !== "transcript") && <ChannelTags channels={channels} />}
            </>
          )}
        </div>
      </div>
      <div className={`flex max-h-12 flex-wrap gap-x-3 overflow-hidden text-xs ${UNLESS_NARROW}`}>{tags}</div>
      <div className="text-right">{counts.rounds}</div>
      <div className={`text-right text-soft ${WIDE_ONLY}`}>{formatDuration(endedAt - startedAt)}</div>
      <div className={`text-right text-soft ${WIDE_ONLY}`}>{describeTokens(allTokens(usage), counts.undercounted)}</div>
      <div className={`text-right ${cost === null ? "text-faint" : ""}`}>{describeCost({ cost, counts })}</div>
      <div
        suppressHydrationWarning
        className={`whitespace-nowrap text-right ${isActive ? "font-medium text-good" : "text-soft"}`}
      >
        {isActive ? "● active" : formatWhen(endedAt, now)}
      </div>
    </>
  );
}
