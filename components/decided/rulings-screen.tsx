// Everything that one rule or hook ever decided.

import { Diamond } from "lucide-react";
import type { ReactNode } from "react";
import { decidedPath, sessionPath } from "@/core/model/paths";
import { projectName } from "@/core/model/projects";
import { placeOf } from "@/core/model/sources";
import {
  type Definition,
  IDLE_EFFECTS,
  type PastRuling,
  PERHAPS,
  type TrackRecord,
} from "@/core/session/deciders/rulings";
import { groupBy, sum } from "@/core/util/collections";
import { plural, shortTarget, shortTool, times } from "@/core/util/format";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { Placeholder } from "../ui/placeholder";
import { Section } from "../ui/section";
import { ReadSoFar, soFar } from "../ui/so-far";
import { Badge, type Tone } from "../ui/status";
import { Time } from "../ui/time";

const TONES: Record<string, Tone> = { allowed: "good", denied: "bad", blocked: "bad", overridden: "quiet" };

function toneOf(effect: string): Tone {
  return TONES[effect] ?? (IDLE_EFFECTS.includes(effect) || effect.startsWith(PERHAPS) ? "quiet" : "warn");
}

function ownerOf(definition: Definition): string {
  return definition.isShared ? "All projects" : (projectName(definition) ?? "No known project");
}

function Row({ ruling: { session, step, effect, tool, target, project, at } }: { ruling: PastRuling }): ReactNode {
  return (
    <Link
      href={sessionPath(session, { ...step, tab: "decided" })}
      className="flex items-center gap-2 px-3 py-1.5 hover:bg-hover"
    >
      <Badge tone={toneOf(effect)}>{effect}</Badge>
      {tool && <span className="shrink-0 font-medium">{shortTool(tool)}</span>}
      <span className="min-w-0 flex-1 truncate font-mono text-soft text-xs">{shortTarget(project, target)}</span>
      <Time at={at} className="shrink-0 text-faint text-xs tabular-nums" />
    </Link>
  );
}

function Namesakes({ title, name, all }: { title: string; name: string; all: Definition[] }): ReactNode {
  return (
    <Section title={title}>
      {all.map((one, index) => (
        <Link
          key={index}
          href={decidedPath({ ...one, name })}
          className="flex items-baseline gap-2 px-3 py-1.5 hover:bg-hover"
        >
          <span className="shrink-0 font-medium">{ownerOf(one)}</span>
          <span className="min-w-0 flex-1 truncate font-mono text-soft text-xs">
            {placeOf(one, null) ?? one.project}
          </span>
          <span className="shrink-0 text-faint text-xs tabular-nums">{times(one.times)}</span>
        </Link>
      ))}
    </Section>
  );
}

function summaryOf({ definition, effects, sessions }: TrackRecord): string {
  const counts = effects.map(({ effect, times }) => `${effect} ${times}`).join(", ");
  const doubtful = sum(effects, ({ effect, times }) => (effect.startsWith(PERHAPS) ? times : 0));
  const isActive = doubtful === 0 && !effects.some(({ effect }) => [...IDLE_EFFECTS, "ignored"].includes(effect));
  const doubt = doubtful > 0 ? " Where it says “perhaps”, nothing on record shows which hook it was." : "";
  return `It ${isActive ? "acted" : "came up"} ${times(definition.times)} in ${plural(sessions, "session")}: ${counts}.${doubt}`;
}

interface RulingsProps {
  name: string;
  limit: number;
  record?: TrackRecord;
  namesakes: Definition[];
  /** Some sessions are still to be read. */
  isPartial: boolean;
}

export function RulingsScreen({ name, limit, record, namesakes, isPartial }: RulingsProps): ReactNode {
  const kind = (record?.definition ?? namesakes[0])?.kind;
  if (!kind)
    return (
      <Placeholder isPage icon={Diamond} title={`No recorded decision names this rule or hook${soFar(isPartial)}`}>
        <code className="code">{name}</code>
      </Placeholder>
    );
  const defined = record?.definition;
  const place = defined && [ownerOf(defined), placeOf(defined, defined.isShared ? null : defined.project)];
  return (
    <Page className="max-w-4xl space-y-4 px-4 py-8">
      <div className="space-y-1">
        <p className="text-faint text-xs wrap-anywhere">
          {[kind === "rule" ? "Permission rule" : "Hook", ...(place ?? [])].filter(Boolean).join(" · ")}
        </p>
        <h1 className="font-mono font-semibold text-base wrap-anywhere">{name}</h1>
        <p className="text-soft">
          {isPartial && <ReadSoFar />}
          {record ? summaryOf(record) : `Each ${kind} that is written like this has a record of its own. Choose one.`}
        </p>
      </div>
      {[...groupBy(record?.latest ?? [], (ruling) => ruling.session)].map(([session, own]) => (
        <Section key={session} title={[own[0]?.title, own[0] && projectName(own[0])].filter(Boolean).join(" · ")}>
          {own.map((ruling, index) => (
            <Row key={index} ruling={ruling} />
          ))}
        </Section>
      ))}
      {record?.hasOlder && (
        <Link
          href={`${decidedPath({ ...defined, name })}&limit=${limit * 4}`}
          prefetch="auto"
          scroll={false}
          className="control"
        >
          Show older decisions
        </Link>
      )}
      {namesakes.length > 0 && (
        <Namesakes title={record ? "Written alike elsewhere" : "Where it is written"} name={name} all={namesakes} />
      )}
    </Page>
  );
}
