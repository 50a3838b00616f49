import { Check, CircleCheck, EyeOff, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { placeOf, type Report, type ReportedFinding } from "@/core/analysis/health/report";
import { type Finding, SEVERITIES } from "@/core/model/health";
import { healthPath, sessionPath } from "@/core/model/paths";
import { formatDate } from "@/core/util/format";
import { Button } from "../ui/button";
import { CommandLine } from "../ui/command-line";
import { CopyButton } from "../ui/copy-button";
import { Fold } from "../ui/fold";
import { Link } from "../ui/link";
import { Placeholder } from "../ui/placeholder";
import { Section } from "../ui/section";
import { Badge } from "../ui/status";
import { Ticked } from "../ui/ticked";
import { type Ask, EditDialog, type Editing } from "./edit-dialog";
import { SEVERITY_LOOKS, SeverityIcon } from "./severity";

/** With no more than these, errors and warnings start unfolded. */
const FEW = 4;

function Heading({ finding }: { finding: Finding }): ReactNode {
  return (
    <span className="min-w-0 flex-1">
      <span className="block wrap-anywhere">
        <Ticked text={finding.message} />
      </span>
      <span className="block truncate text-faint text-xs">
        <span className="font-mono">{placeOf(finding)}</span> · {finding.check}
      </span>
    </span>
  );
}

interface FindingRowProps {
  finding: ReportedFinding;
  startsOpen: boolean;
  onEdit(editing: Editing): void;
}

function FindingRow({ finding, startsOpen, onEdit }: FindingRowProps): ReactNode {
  const { severity, status, evidence, fix, snippet, repair, seenIn } = finding;
  const head = (
    <>
      <SeverityIcon severity={severity} />
      <Heading finding={finding} />
      {status === "new" && <Badge tone="warn">new</Badge>}
    </>
  );
  return (
    <Fold head={head} startsOpen={startsOpen}>
      {() => (
        <div className="space-y-2 pt-1 pr-3 pb-3 pl-13">
          {evidence && <p className="code border-l-2 pl-3 text-soft">{evidence}</p>}
          <p className="wrap-anywhere">
            <span className="font-medium text-good">Fix.</span> <Ticked text={fix} />
          </p>
          {snippet && <CommandLine command={snippet} />}
          <div className="flex items-center gap-2">
            {repair && (
              <Button onClick={() => onEdit({ action: "fix", finding })}>
                <Wrench size={13} /> Mend it
              </Button>
            )}
            {seenIn && (
              <Link href={sessionPath(seenIn.session, seenIn.round ? { round: seenIn.round } : {})} className="control">
                Open the replay
              </Link>
            )}
            <Button onClick={() => onEdit({ action: "ignore", finding })}>
              <EyeOff size={13} /> Ignore
            </Button>
            <CopyButton text={placeOf(finding)} label="Copy its path and line" />
          </div>
        </div>
      )}
    </Fold>
  );
}

interface FindingsTabProps {
  report: Report;
  show?: string;
  opened?: string;
  ask: Ask;
}

export function FindingsTab({ report, show = "all", opened, ask }: FindingsTabProps): ReactNode {
  const { project, findings, mended, ignored, comparedWith } = report;
  const [editing, setEditing] = useState<Editing>();
  const withStatus = (wanted: string): ReportedFinding[] =>
    findings.filter(({ status }) => wanted === "all" || status === wanted);
  const views = {
    All: findings,
    New: withStatus("new"),
    Lasting: withStatus("lasting"),
    Mended: mended,
    Ignored: ignored,
  };
  const shown = withStatus(show);
  const hasFew = shown.filter(({ severity }) => severity !== "info").length <= FEW;
  const shownMended = show === "all" || show === "mended" ? mended : [];
  const shownIgnored = show === "ignored" ? ignored : [];
  return (
    <div className="space-y-3">
      <div className="flex items-center gap-2">
        {Object.entries(views).map(([title, own]) => (
          <Link
            key={title}
            href={healthPath(project, { show: title.toLowerCase() })}
            prefetch="auto"
            aria-current={title.toLowerCase() === show ? "true" : undefined}
            className="control"
          >
            {title} <span className="text-faint text-xs tabular-nums">{own.length}</span>
          </Link>
        ))}
        <span suppressHydrationWarning className="ml-auto text-faint text-xs">
          {comparedWith
            ? `Compared with the scan of ${formatDate(comparedWith)}`
            : "There is no earlier scan to compare with"}
        </span>
      </div>
      {SEVERITIES.map((severity) => {
        const own = shown.filter((finding) => finding.severity === severity);
        return (
          own.length > 0 && (
            <Section key={severity} title={SEVERITY_LOOKS[severity].heading}>
              {own.map((finding) => (
                <div key={finding.id} id={finding.id}>
                  <FindingRow
                    finding={finding}
                    startsOpen={opened ? finding.id === opened : hasFew && severity !== "info"}
                    onEdit={setEditing}
                  />
                </div>
              ))}
            </Section>
          )
        );
      })}
      {shownMended.length > 0 && (
        <Section title="Mended">
          {shownMended.map((finding) => (
            <div key={finding.id} className="flex items-center gap-2 py-1.5 pr-2.5 pl-8 text-soft">
              <Check size={14} className="shrink-0 text-good" />
              <Heading finding={finding} />
            </div>
          ))}
        </Section>
      )}
      {shownIgnored.length > 0 && (
        <Section title="Ignored in reins.json">
          {shownIgnored.map((finding) => (
            <div key={finding.id} className="flex items-center gap-4 px-3 py-1.5 text-soft">
              <Heading finding={finding} />
              <q className="max-w-80 text-ink wrap-anywhere">{finding.reason}</q>
            </div>
          ))}
        </Section>
      )}
      {shown.length + shownMended.length + shownIgnored.length === 0 && (
        <Placeholder icon={CircleCheck} title={show === "all" ? "No findings" : `No ${show} findings`}>
          {show === "all" && "Every check passed. The Map shows what this harness is made of."}
        </Placeholder>
      )}
      {editing && <EditDialog {...editing} project={project} ask={ask} onClose={() => setEditing(undefined)} />}
    </div>
  );
}
