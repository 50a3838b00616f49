// Everything that one rule or hook ever decided.

import { Diamond } from "lucide-react";
import type { ReactNode } from "react";
import { placeOf } from "@/core/model/describe";
import { decidedPath, sessionPath } from "@/core/model/paths";
import type { PastRuling } from "@/core/session/deciders/rulings";
import { groupBy, sum } from "@/core/util/collections";
import { formatDate, plural, shortTarget, shortTool } from "@/core/util/format";
import { baseName } from "@/core/util/text";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { Placeholder } from "../ui/placeholder";
import { Section } from "../ui/section";
import { Badge, type Tone } from "../ui/status";

interface RulingsProps {
  name: string;
  path?: string;
  limit: number;
  effects: { effect: string; times: number }[];
  sessions: number;
  latest: PastRuling[];
}

const TONES: Record<string, Tone> = { allowed: "good", denied: "bad", blocked: "bad", overridden: "quiet" };

function Row({ ruling: { session, step, effect, tool, target, project, at } }: { ruling: PastRuling }): ReactNode {
  return (
    <Link
      href={sessionPath(session, { ...step, tab: "decided" })}
      className="flex items-center gap-2 px-3 py-1.5 hover:bg-hover"
    >
      <Badge tone={TONES[effect] ?? "warn"}>{effect}</Badge>
      {tool && <span className="shrink-0 font-medium">{shortTool(tool)}</span>}
      <span className="min-w-0 flex-1 truncate font-mono text-soft text-xs">{shortTarget(project, target)}</span>
      <time className="shrink-0 text-faint text-xs tabular-nums">{formatDate(at)}</time>
    </Link>
  );
}

export function RulingsScreen({ name, path, limit, effects, sessions, latest }: RulingsProps): ReactNode {
  const [last] = latest;
  if (!last)
    return (
      <Placeholder isPage icon={Diamond} title="No recorded decision names this rule or hook">
        <code className="code">{name}</code>
      </Placeholder>
    );
  const defined = latest.find((ruling) => ruling.path);
  const total = sum(effects, ({ times }) => times);
  return (
    <Page className="max-w-4xl space-y-4 px-4 py-8">
      <div className="space-y-1">
        <p className="text-faint text-xs">
          {last.kind === "rule" ? "Permission rule" : "Hook"}
          {defined && ` · ${placeOf(defined, defined.project)}`}
        </p>
        <h1 className="font-mono font-semibold text-base wrap-anywhere">{name}</h1>
        <p className="text-soft">
          It acted {total === 1 ? "once" : `${total} times`} in {plural(sessions, "session")}:{" "}
          {effects.map(({ effect, times }) => `${effect} ${times}`).join(", ")}.
        </p>
      </div>
      {[...groupBy(latest, (ruling) => ruling.session)].map(([session, own]) => (
        <Section
          key={session}
          title={[own[0]?.title, own[0]?.project && baseName(own[0].project)].filter(Boolean).join(" · ")}
        >
          {own.map((ruling, index) => (
            <Row key={index} ruling={ruling} />
          ))}
        </Section>
      ))}
      {total > limit && (
        <Link href={`${decidedPath(name, path)}&limit=${limit * 4}`} prefetch="auto" scroll={false} className="control">
          Show older decisions
        </Link>
      )}
    </Page>
  );
}
