import { CircleCheck, CircleDashed } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { repairsOf } from "@/core/analysis/health/repeats";
import type { Report, ReportedFinding } from "@/core/analysis/health/report";
import { uncheckedSentences } from "@/core/analysis/health/wording";
import type { Severity } from "@/core/model/health";
import { healthPath } from "@/core/model/paths";
import { formatDate } from "@/core/util/format";
import { CopyPrompt } from "../alerts/copy-prompt";
import { LessonDialog } from "../alerts/lesson-dialog";
import { Link } from "../ui/link";
import { Placeholder } from "../ui/placeholder";
import { Section } from "../ui/section";
import { StillReading } from "../ui/so-far";
import { Ticked } from "../ui/ticked";
import { type Ask, EditDialog, type Editing } from "./edit-dialog";
import { FindingRow, FixedRow, Heading } from "./finding-row";
import { SEVERITY_LOOKS } from "./severity";
import { WasteTable } from "./waste-table";

/** With no more than these, errors and warnings start unfolded. Of more, only the first does. */
const FEW = 4;

interface FindingsTabProps {
  report: Report;
  show?: string;
  opened?: string;
  ask: Ask;
}

export function FindingsTab({ report, show = "all", opened, ask }: FindingsTabProps): ReactNode {
  const { project, findings, mended, ignored, unchecked, comparedWith, isAway, isPartial } = report;
  const [editing, setEditing] = useState<Editing>();
  // It may come only with the scan that the page starts.
  const hasOpened = [...findings, ...mended].some(({ id }) => id === opened);
  useEffect(() => {
    if (opened && hasOpened) document.getElementById(opened)?.scrollIntoView({ block: "nearest" });
  }, [opened, hasOpened]);
  const withStatus = (wanted: string): ReportedFinding[] =>
    findings.filter(({ status }) => wanted === "all" || status === wanted);
  const views = {
    All: findings,
    New: withStatus("new"),
    Lasting: withStatus("lasting"),
    Fixed: mended,
    Ignored: ignored,
  };
  const shown = withStatus(show);
  const hasFew = shown.filter(({ severity }) => severity !== "info").length <= FEW;
  const shownFixed = show === "all" || show === "fixed" ? mended : [];
  const shownIgnored = show === "ignored" ? ignored : [];
  const sectionOf = (severity: Severity): ReactNode => {
    const own = shown.filter((finding) => finding.severity === severity);
    return (
      own.length > 0 && (
        <Section title={SEVERITY_LOOKS[severity].heading}>
          {own.map((finding) => (
            <div key={finding.id} id={finding.id}>
              <FindingRow
                // A link on this page unfolds it too.
                key={String(finding.id === opened)}
                finding={finding}
                project={project}
                startsOpen={opened ? finding.id === opened : (hasFew || finding === shown[0]) && severity !== "info"}
                onEdit={isAway ? undefined : setEditing}
              />
            </div>
          ))}
        </Section>
      )
    );
  };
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
      {sectionOf("error")}
      {sectionOf("warning")}
      {show === "all" && report.waste && <WasteTable project={project} waste={report.waste} />}
      {sectionOf("info")}
      {shownFixed.length > 0 && (
        <Section title="Fixed">
          {shownFixed.map((finding) => (
            <div key={finding.id} id={finding.id}>
              <FixedRow finding={finding} startsOpen={finding.id === opened} />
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
      {isPartial && <StillReading>What they show is added here when that is done.</StillReading>}
      {!isPartial && shown.length + shownFixed.length + shownIgnored.length === 0 && (
        <Placeholder
          icon={unchecked.length > 0 ? CircleDashed : CircleCheck}
          title={show === "all" ? "No findings" : `No ${show} findings`}
        >
          {show === "all" &&
            (unchecked.length > 0 ? "The checks below could not look." : "Every check ran, and passed.")}
        </Placeholder>
      )}
      {show === "all" && unchecked.length > 0 && (
        <Section title="Not checked">
          {uncheckedSentences(unchecked).map((sentence) => (
            <p key={sentence} className="flex items-start gap-2 py-1.5 pr-2.5 pl-8 text-soft leading-5">
              <CircleDashed size={14} className="mt-0.75 shrink-0 text-faint" />
              <span>
                <Ticked text={sentence} />
              </span>
            </p>
          ))}
        </Section>
      )}
      {editing?.action === "fix" && repairsOf(editing.finding).length === 0 ? (
        <LessonDialog
          topic={{ id: editing.finding.id, project }}
          finding={editing.finding}
          project={project}
          otherWays={<CopyPrompt finding={editing.finding} />}
          onClose={() => {
            setEditing(undefined);
            void ask({ action: "scan" });
          }}
        />
      ) : (
        editing && <EditDialog {...editing} project={project} ask={ask} onClose={() => setEditing(undefined)} />
      )}
    </div>
  );
}
