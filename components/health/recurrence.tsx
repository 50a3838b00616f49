// What sessions show of a finding.

import type { ReactNode } from "react";
import { causeSentence, progressOfFinding } from "@/core/analysis/health/wording";
import type { Example, Finding, Progress } from "@/core/model/health";
import { sessionPath } from "@/core/model/paths";
import { shortId } from "@/core/util/format";
import { Fact } from "../ui/fact";
import { Link } from "../ui/link";
import { Badge } from "../ui/status";
import { Ticked } from "../ui/ticked";

export function ProgressBadge({ progress }: { progress?: Progress }): ReactNode {
  if (progress?.state === "reopened") return <Badge tone="bad">came back</Badge>;
  return progress?.state === "changed" && <Badge tone="quiet">changed, not yet confirmed</Badge>;
}

export function Quote({ text }: { text: string }): ReactNode {
  return <p className="code border-l-2 pl-3 text-soft">{text}</p>;
}

function ExampleLink({ example: { session, round, text } }: { example: Example }): ReactNode {
  return (
    <Link href={sessionPath(session, { round })} title={text} className="group flex items-baseline gap-3">
      <span className="shrink-0 font-mono text-accent text-xs group-hover:underline">{shortId(session)}</span>
      <span className="truncate text-soft group-hover:text-ink">
        <Ticked text={text} />
      </span>
    </Link>
  );
}

export function RecurrenceFacts({ finding }: { finding: Finding }): ReactNode {
  const { cause, wayOut, examples = [] } = finding;
  const progress = progressOfFinding(finding);
  return (
    <>
      {cause && (
        <Fact name="Cause">
          <p suppressHydrationWarning>{causeSentence(finding)}</p>
          <Quote text={cause.text} />
        </Fact>
      )}
      {wayOut && (
        <Fact name="Way out">
          <Ticked text={wayOut} />
        </Fact>
      )}
      {examples.length > 0 && (
        <Fact name="Examples">
          {examples.map((example) => (
            <ExampleLink key={example.session + example.round + example.text} example={example} />
          ))}
        </Fact>
      )}
      {progress && (
        <Fact name="Did it help?">
          <p suppressHydrationWarning>{progress}</p>
        </Fact>
      )}
    </>
  );
}
