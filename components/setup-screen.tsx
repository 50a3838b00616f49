import { CircleCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { type ChannelStatus, type UnreadRequest, unreadLine } from "@/core/views/channels";
import type { DriftReport } from "@/core/views/drift";
import { ClientVersions } from "./client-versions";
import { CommandLine } from "./ui/command-line";
import { Page } from "./ui/page";

const WAYS = [
  {
    title: "In a terminal",
    command: "reins run -- claude",
    note: "Or codex. It records that run only, and changes none of your files.",
  },
  {
    title: "Your own agent",
    command: "reins run -- node agent.js",
    note: "Any program on a provider's SDK or on OpenTelemetry, such as the Claude Agent SDK, Strands or LangGraph.",
  },
  {
    title: "An IDE",
    command: "reins env --json",
    note: "Merge this into your Claude Code settings. The agent works as ever while Reins is not running.",
  },
];

function ChannelRow({ name, gives, arriving, summary, advice, command }: ChannelStatus): ReactNode {
  return (
    <li className="flex gap-3 p-4">
      {arriving ? (
        <CircleCheck size={18} aria-label="Arriving" className="shrink-0 text-good" />
      ) : (
        <CircleDashed size={18} aria-label="Not arriving" className="shrink-0 text-warn" />
      )}
      <div className="min-w-0 flex-1 space-y-1.5">
        <div className="flex justify-between gap-4">
          <h2 className="font-medium">{name}</h2>
          <span className={arriving ? "text-faint" : "text-warn"}>{summary}</span>
        </div>
        <p className="text-soft">{gives}</p>
        {!arriving && (
          <>
            <p>{advice}</p>
            <CommandLine command={command} />
          </>
        )}
      </div>
    </li>
  );
}

interface SetupScreenProps {
  headline: string;
  /** What runs Reins in the user's terminal. */
  ownCommand: string;
  channels: ChannelStatus[];
  /** Left out while sessions are still to be read, as those would pass for sound. */
  drift?: DriftReport;
  problems: string[];
  unread: UnreadRequest[];
  home: string;
}

export function SetupScreen({
  headline,
  ownCommand,
  channels,
  drift,
  problems,
  unread,
  home,
}: SetupScreenProps): ReactNode {
  return (
    <Page className="max-w-3xl space-y-8 px-4 py-8">
      <section className="space-y-3">
        <h1 className="font-semibold text-lg">{headline}</h1>
        <p className="text-soft">Any one channel gives a replay. Together they give the whole story.</p>
        <ul aria-label="Channels" className="divide-y rounded-lg border">
          {channels.map((channel) => (
            <ChannelRow key={channel.channel} {...channel} />
          ))}
        </ul>
      </section>
      {drift && <ClientVersions report={drift} />}
      <section className="space-y-3">
        <h2 className="font-semibold text-sm">Ways to record</h2>
        {ownCommand !== "reins" && (
          <p className="text-soft">
            There is no <code className="code">reins</code> on your PATH, so these lines name its file. Type the same
            wherever a page says <code className="code">reins</code>.
          </p>
        )}
        {WAYS.map(({ title, command, note }) => (
          <div key={title} className="grid items-center gap-x-4 gap-y-1 sm:grid-cols-[11rem_minmax(0,1fr)]">
            <h3>{title}</h3>
            <CommandLine command={command} />
            <p className="text-faint text-xs sm:col-start-2">{note}</p>
          </div>
        ))}
      </section>
      {problems.length > 0 && (
        <section className="space-y-3">
          <h2 className="font-semibold text-sm">Could not be read</h2>
          <pre className="code rounded-lg border bg-panel p-3">{problems.join("\n")}</pre>
        </section>
      )}
      {unread.length > 0 && (
        <section className="space-y-3">
          <h2 className="font-semibold text-sm">Passed on and kept raw</h2>
          <p className="text-soft">
            These are no model calls that Reins can read. <code className="code">reins context ID --raw</code> prints
            one.
          </p>
          <pre className="code rounded-lg border bg-panel p-3">{unread.map(unreadLine).join("\n")}</pre>
        </section>
      )}
      <p className="text-faint">
        Everything stays on this machine, in <code className="code">{home}</code>.{" "}
        <code className="code">reins doctor</code> also checks a project's settings for what silences a channel.
      </p>
    </Page>
  );
}
