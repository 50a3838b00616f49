"use client";

import { ArrowLeftRight } from "lucide-react";
import type { ReactNode } from "react";
import { isOfFile } from "@/core/analysis/compare/texts";
import { both, nameOf, type SessionComparison, type Setting, type Side } from "@/core/analysis/compare/vocabulary";
import { comparePath, sessionPath } from "@/core/model/paths";
import type { Summary } from "@/core/model/session";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { Section } from "../ui/section";
import { Differences } from "./differences";
import { Parting } from "./parting";
import { factsOf } from "./session-facts";
import { Columns, Notes, SideTag, TINTS } from "./sides";

function SessionCard({ side, session, other }: { side: Side; session: Summary; other: string }): ReactNode {
  return (
    <div className="space-y-0.5 px-3 py-2">
      <div className="flex items-center gap-2">
        <SideTag side={side} />
        <Link href={sessionPath(session.id)} className="truncate font-medium hover:underline">
          {session.title}
        </Link>
        <Link
          href={comparePath(other)}
          aria-label={`Change ${nameOf(side)}`}
          className="ml-auto text-accent text-xs hover:underline"
        >
          Change
        </Link>
      </div>
      <p suppressHydrationWarning title={session.project ?? undefined} className="text-faint text-xs tabular-nums">
        {factsOf(session)}
      </p>
    </div>
  );
}

function SettingRow({ setting }: { setting: Setting }): ReactNode {
  return (
    <Columns>
      {(side) => (
        <p className={`flex gap-3 px-3 py-1 ${setting.differs ? `font-medium ${TINTS[side].line}` : "text-soft"}`}>
          <span className="w-28 shrink-0 font-normal text-faint">{setting.name}</span>
          <span className="min-w-0 wrap-anywhere">{setting[side] ?? <i className="text-faint">not on record</i>}</span>
        </p>
      )}
    </Columns>
  );
}

export function CompareScreen({ answer, sessions, harness, request, actions }: SessionComparison): ReactNode {
  const ids = both(sessions, ({ id }) => id);
  const [lead, ...rest] = answer.split("\n");
  const differing = harness.settings.filter(({ a, b }) => a !== b);
  const same = harness.settings.filter(({ a, b }) => a === b).map(({ name, a }) => `${name.toLowerCase()} (${a})`);
  const requestLink = (side: Side): ReactNode => {
    const round = request.rounds[side];
    return (
      round && (
        <Link
          href={sessionPath(ids[side], { round, tab: "saw" })}
          className="px-3 py-1.5 text-accent text-xs hover:underline"
        >
          Open {nameOf(side)}'s request in the replay
        </Link>
      )
    );
  };
  return (
    <Page className="max-w-6xl space-y-4 px-4 py-6">
      <div className="flex items-start gap-6">
        <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
          <h1 className="font-semibold text-base">{lead}</h1>
          <p className="text-soft">{rest.join(" ")}</p>
        </div>
        <Link href={comparePath(ids.b, ids.a)} className="control shrink-0">
          <ArrowLeftRight size={13} /> Swap
        </Link>
      </div>
      <div className="sticky top-0 z-10 rounded-lg border bg-panel">
        <Columns>
          {(side) => <SessionCard side={side} session={sessions[side]} other={side === "a" ? ids.b : ids.a} />}
        </Columns>
      </div>
      <Parting actions={actions} ids={ids} />
      <Section title="Client and model">
        {differing.map((setting) => (
          <SettingRow key={setting.name} setting={setting} />
        ))}
        {same.length > 0 && <Notes same={`The same ${new Intl.ListFormat("en-GB").format(same)}.`} />}
      </Section>
      <Differences title="Harness files" texts={harness.files} opens={() => true} />
      <Differences title="First request" texts={request} opens={(difference) => !isOfFile(difference, harness.files)}>
        <Columns>{requestLink}</Columns>
      </Differences>
      <Differences title="Tools" texts={harness.tools} />
    </Page>
  );
}
