import { CircleHelp, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import type { Why } from "@/core/analysis/why";
import { alikeHits, reachOf, unsentSections } from "@/core/analysis/why/answer";
import type { Hit } from "@/core/analysis/why/hits";
import type { Excerpt } from "@/core/analysis/why/query";
import { sessionPath } from "@/core/model/paths";
import { basisOf, isStanding, placeOf } from "@/core/model/sources";
import { plural } from "@/core/util/format";
import { TestThis } from "../prove/test-this";
import { Marked } from "../text/marked";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { SourceLabel } from "../ui/source";
import { Time } from "../ui/time";

const MAX_ECHOES = 50;

interface RowProps {
  href: string;
  head: ReactNode;
  aside: string;
  excerpt: Excerpt;
  children: ReactNode;
}

function Row({ href, head, aside, excerpt, children }: RowProps): ReactNode {
  return (
    <Link href={href} className="block space-y-1 px-3 py-2 hover:bg-panel">
      <span className="flex items-center gap-3">
        {head}
        <span className="ml-auto shrink-0 text-soft text-xs">{aside}</span>
      </span>
      <span className="code block">
        <Marked text={excerpt.excerpt} matches={[excerpt.match]} />
      </span>
      {children}
    </Link>
  );
}

export function WhyResults({ result }: { result: Why }): ReactNode {
  const { query, hits, notSent, sessions } = result;
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const projectOf = (id: string): string | null => byId.get(id)?.project ?? null;
  const sessionLine = (id: string, others: number, notes: (string | undefined)[] = []): ReactNode => {
    const session = byId.get(id);
    const said = notes.filter(Boolean).join(" · ");
    return (
      <span className="block truncate pr-24 text-faint text-xs">
        {said}
        {session && sessions.length > 1 && (
          <>
            {said && " · "}
            <Time at={session.endedAt} />
            {others > 0 && ` · and ${plural(others, "other session")}`} · {session.title}
          </>
        )}
      </span>
    );
  };
  const hitRows = (own: Hit[]): ReactNode =>
    alikeHits(own, result).map(({ hit, others }, index) => (
      <div key={index} className="relative">
        <Row
          href={sessionPath(hit.session, { round: hit.firstRound, tab: "saw", find: query })}
          head={<SourceLabel source={hit.source} label={hit.label} project={projectOf(hit.session)} />}
          aside={reachOf(hit)}
          excerpt={hit}
        >
          {sessionLine(hit.session, others.length, [hit.reason, basisOf(hit)])}
        </Row>
        {isStanding(hit.source.kind) && (
          <TestThis round={hit.lastRound} without={query} className="absolute right-3 bottom-1" />
        )}
      </div>
    ));
  const standing = hits.filter(({ source }) => isStanding(source.kind));
  const echoes = hits.filter(({ source }) => !isStanding(source.kind));
  return (
    <>
      {standing.length > 0 && <Section title="Standing instructions">{hitRows(standing)}</Section>}
      {unsentSections(notSent).map(([title, entries]) => (
        <Section key={title} title={title}>
          {entries.map((entry, index) => {
            const Icon = entry.doubt === "unrecorded" ? CircleHelp : EyeOff;
            const step = entry.round ? { round: entry.round, tab: entry.hook ? "hooks" : "changed" } : undefined;
            const head = (
              <span className="flex min-w-0 items-center gap-2">
                <Icon size={13} className="shrink-0 text-warn" />
                <span className="truncate font-medium">{placeOf(entry, projectOf(entry.session))}</span>
              </span>
            );
            return (
              <Row key={index} href={sessionPath(entry.session, step)} head={head} aside="" excerpt={entry}>
                <span className="block">{entry.reason}</span>
                {sessionLine(entry.session, 0)}
              </Row>
            );
          })}
        </Section>
      ))}
      {echoes.length > 0 && (
        <Section
          title={`In the conversation${echoes.length > MAX_ECHOES ? `: the first ${MAX_ECHOES} of ${echoes.length}` : ""}`}
        >
          {hitRows(echoes.slice(0, MAX_ECHOES))}
        </Section>
      )}
    </>
  );
}
