import { Check, EyeOff, ShieldCheck, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { repairsOf } from "@/core/analysis/health/repeats";
import { placeOf, type ReportedFinding } from "@/core/analysis/health/report";
import { countsOf, isFromHistory, lossOf, otherPlacesOf, progressOfFinding } from "@/core/analysis/health/wording";
import { isDraftable } from "@/core/analysis/lessons/learn/lesson";
import type { Finding } from "@/core/model/health";

import { rulePath, sessionPath } from "@/core/model/paths";
import { plural } from "@/core/util/format";
import { CopyPrompt } from "../alerts/copy-prompt";
import { Button } from "../ui/button";
import { CommandLine } from "../ui/command-line";
import { CopyButton } from "../ui/copy-button";
import { Fact } from "../ui/fact";
import { Fold } from "../ui/fold";
import { Link } from "../ui/link";
import { Badge } from "../ui/status";
import { Ticked } from "../ui/ticked";
import type { Editing } from "./edit-dialog";
import { ProgressBadge, Quote, RecurrenceFacts } from "./recurrence";
import { SeverityIcon } from "./severity";

export function Heading({ finding }: { finding: Finding }): ReactNode {
  const loss = lossOf(finding);
  const counts = countsOf(finding).filter((count) => count !== loss);
  return (
    <span className="min-w-0 flex-1">
      <span className="block wrap-anywhere">
        <Ticked text={finding.message} />
      </span>
      <span className="block truncate text-faint text-xs">
        {finding.path !== "." && (
          <>
            <span className="font-mono">{placeOf(finding)}</span> ·{" "}
          </>
        )}
        {[...(finding.also ? [`and ${plural(finding.also.length, "more place")}`] : []), ...counts, finding.check].join(
          " · ",
        )}
      </span>
    </span>
  );
}

function Facts({ finding }: { finding: Finding }): ReactNode {
  const { evidence, fix, snippet } = finding;
  return (
    <dl className="grid grid-cols-[4.5rem_minmax(0,1fr)] gap-x-3 gap-y-2">
      {evidence && (
        <Fact name="Evidence">{isFromHistory(finding) ? <Ticked text={evidence} /> : <Quote text={evidence} />}</Fact>
      )}
      {finding.also && (
        <Fact name="Also at">
          <p className="max-h-40 overflow-y-auto whitespace-pre-line font-mono text-soft text-xs leading-5 wrap-anywhere">
            {otherPlacesOf(finding, true).join("\n")}
          </p>
        </Fact>
      )}
      <RecurrenceFacts finding={finding} />
      <Fact name="Fix">
        <p className="font-medium">
          <Ticked text={fix} />
        </p>
        {snippet && <CommandLine command={snippet} />}
      </Fact>
    </dl>
  );
}

interface FindingRowProps {
  finding: ReportedFinding;
  project: string;
  startsOpen: boolean;
  /** Left out where the project's files cannot be written. */
  onEdit?(editing: Editing): void;
}

export function FindingRow({ finding, project, startsOpen, onEdit }: FindingRowProps): ReactNode {
  const { severity, status, seenIn, examples = [], progress, rule } = finding;
  const head = (
    <>
      <SeverityIcon severity={severity} />
      <Heading finding={finding} />
      <ProgressBadge progress={progress} />
      {status === "new" && <Badge tone="warn">new</Badge>}
      <span className="shrink-0 pr-1 font-medium tabular-nums empty:hidden">{lossOf(finding)}</span>
    </>
  );
  return (
    <Fold head={head} startsOpen={startsOpen}>
      {() => (
        <div className="space-y-3 pt-1 pr-3 pb-3 pl-13">
          <Facts finding={finding} />
          <div className="flex items-center gap-2">
            {onEdit && (repairsOf(finding).length > 0 || isDraftable(finding)) && (
              <Button onClick={() => onEdit({ action: "fix", finding })}>
                <Wrench size={13} /> Fix it
              </Button>
            )}
            {rule?.canEnforce && (
              <Link href={rulePath(project, rule, "enforce")} className="control">
                <ShieldCheck size={13} /> Enforce
              </Link>
            )}
            {rule && (
              <Link href={rulePath(project, rule)} className="control">
                Open the rule
              </Link>
            )}
            <CopyPrompt finding={finding} />
            {seenIn && examples.length === 0 && (
              <Link href={sessionPath(seenIn.session, seenIn.round ? { round: seenIn.round } : {})} className="control">
                Open the replay
              </Link>
            )}
            {onEdit && (
              <Button onClick={() => onEdit({ action: "ignore", finding })}>
                <EyeOff size={13} /> Ignore
              </Button>
            )}
            {finding.path !== "." && <CopyButton text={placeOf(finding)} label="Copy its path and line" />}
          </div>
        </div>
      )}
    </Fold>
  );
}

export function FixedRow({ finding, startsOpen }: { finding: Finding; startsOpen: boolean }): ReactNode {
  const progress = progressOfFinding(finding);
  const head = (
    <>
      <Check size={14} className="shrink-0 text-good" />
      <Heading finding={finding} />
      <span suppressHydrationWarning className="shrink-0 pr-1 text-good">
        {progress}
      </span>
    </>
  );
  if (!progress) return <div className="flex items-center gap-2 py-1.5 pr-2.5 pl-8 text-soft">{head}</div>;
  return (
    <Fold head={head} startsOpen={startsOpen}>
      {() => (
        <dl className="grid grid-cols-[4.5rem_minmax(0,1fr)] gap-x-3 gap-y-2 pt-1 pr-3 pb-3 pl-13">
          <RecurrenceFacts finding={{ ...finding, progress: undefined }} />
        </dl>
      )}
    </Fold>
  );
}
