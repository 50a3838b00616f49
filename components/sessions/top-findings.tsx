import { Check, CircleDashed, CircleX, Hourglass, ShieldCheck, Wrench } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { placeOf } from "@/core/analysis/health/report";
import { causeSentence, countsOf, lossOf, progressOfFinding, uncheckedSentences } from "@/core/analysis/health/wording";
import { isDraftable } from "@/core/analysis/lessons/learn/lesson";
import type { Finding } from "@/core/model/health";
import { healthPath, rulePath } from "@/core/model/paths";
import { formatPeriod } from "@/core/util/days";
import { formatCost, plural } from "@/core/util/format";
import type { ProjectFindings, TopFindings } from "@/core/views/start-page/top-findings";
import { ProgressBadge } from "../health/recurrence";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Ticked } from "../ui/ticked";

/** It brings the diff and its highlighting, which the start page does not otherwise need. */
const LessonDialog = lazy(async () => ({ default: (await import("../alerts/lesson-dialog")).LessonDialog }));

export interface FindingsState {
  /** Left out while it loads. */
  top?: TopFindings;
  problem?: string;
  reload(): void;
}

const ROW = "flex items-center gap-3 px-3 hover:bg-hover/60";
const ACTION = "control w-22 shrink-0 justify-center";
const MARK = "grid w-4 shrink-0 place-items-center";

/** The line at cause and the way out, else a person's own words, else the advice. */
function detailOf(finding: Finding): string {
  const { wayOut, check, examples: [latest] = [], message, fix } = finding;
  if (finding.rule) return `${placeOf(finding)}. ${finding.evidence}`;
  const said = check === "repeated-correction" && latest?.text;
  const quoted = said && !message.includes(said) && `Most recently: “${said}”`;
  return [causeSentence(finding), wayOut].filter(Boolean).join(" ") || quoted || fix;
}

interface Fixing {
  finding: Finding;
  project: string;
}

interface PartProps {
  own: ProjectFindings;
  onFix(fixing: Fixing): void;
}

function OpenRow({ finding, number, own, onFix }: PartProps & { finding: Finding; number: number }): ReactNode {
  const { id, message, severity, progress, rounds, rule } = finding;
  const detail = detailOf(finding);
  return (
    <li className={`${ROW} py-1`}>
      <span className={`${MARK} font-semibold tabular-nums ${severity === "error" ? "text-bad" : "text-warn"}`}>
        {number}
      </span>
      <div className="min-w-0 flex-1">
        <p title={message} className="truncate font-medium leading-5">
          <Ticked text={message} />
        </p>
        <p title={detail} className="truncate text-soft text-xs/5">
          <Ticked text={detail} />
        </p>
      </div>
      <ProgressBadge progress={progress} />
      <p title={countsOf(finding).join(", ")} className="w-28 shrink-0 text-right tabular-nums">
        <span className="block font-medium leading-5">{lossOf(finding)}</span>
        <span className="block text-faint text-xs/5">{rounds ? `${plural(rounds, "round")} lost` : ""}</span>
      </p>
      <Link href={rule ? rulePath(own.project, rule) : healthPath(own.project, { finding: id })} className="control">
        Show
      </Link>
      {rule?.canEnforce ? (
        <Link href={rulePath(own.project, rule, "enforce")} className={ACTION}>
          <ShieldCheck size={13} /> Enforce
        </Link>
      ) : (
        <Button
          onClick={() => onFix({ finding, project: own.project })}
          className={`${ACTION} ${!own.isAway && isDraftable(finding) ? "" : "invisible"}`}
        >
          <Wrench size={13} /> Fix
        </Button>
      )}
    </li>
  );
}

function SettledRow({ finding, project }: { finding: Finding; project: string }): ReactNode {
  const isFixed = finding.progress?.state === "fixed";
  return (
    <li>
      <Link
        href={healthPath(project, { finding: finding.id })}
        title={finding.message}
        className={`${ROW} py-1 leading-5`}
      >
        <span className={MARK}>
          {isFixed ? <Check size={14} className="text-good" /> : <Hourglass size={13} className="text-faint" />}
        </span>
        <span className={`shrink-0 ${isFixed ? "text-good" : ""}`}>{progressOfFinding(finding)}</span>
        <span className="truncate text-soft">
          The finding was: <Ticked text={finding.message} />
        </span>
      </Link>
    </li>
  );
}

function workOf({ sessions, work, waste }: ProjectFindings): string {
  const { firstAt = work.to, to, cost, unpriced, undercounted, estimated } = work;
  const facts = [
    plural(sessions, "session"),
    formatPeriod({ from: firstAt, to }),
    cost > 0 && formatCost(cost, unpriced + undercounted, estimated),
  ];
  return (
    facts.filter(Boolean).join(" · ") + (waste >= 0.01 ? `, of which ${formatCost(waste, 0, estimated)} is waste` : "")
  );
}

function Unchecked({ own: { project, isAway, unchecked, gaps } }: { own: ProjectFindings }): ReactNode {
  const count = unchecked.length + gaps.length;
  return (
    count > 0 && (
      <Link
        href={healthPath(project)}
        title={[...uncheckedSentences(unchecked), ...gaps].join("\n")}
        className="flex shrink-0 items-center gap-1 text-faint text-xs hover:text-ink"
      >
        <CircleDashed size={12} />
        {isAway ? "Its folder is not on this machine" : `${plural(count, "check")} could not run`}
      </Link>
    )
  );
}

function ProjectPart({ own, name, first, onFix }: PartProps & { name: string; first: number }): ReactNode {
  const { project, open, settled, more, fileErrors } = own;
  return (
    <div>
      <div className="flex h-8 items-center gap-3 whitespace-nowrap bg-panel px-3">
        <h2 title={project} className="truncate font-semibold">
          {name}
        </h2>
        <p className="min-w-0 flex-1 truncate text-soft">
          {workOf(own)}
          {open.length + settled.length === 0 && " · Nothing was found that keeps going wrong"}
        </p>
        {fileErrors > 0 && (
          <Link href={healthPath(project)} className="flex items-center gap-1 text-bad text-xs hover:underline">
            <CircleX size={12} /> {plural(fileErrors, "error")} in its files
          </Link>
        )}
        <Unchecked own={own} />
        <Link href={healthPath(project)} className="text-accent text-xs hover:underline">
          {more > 0 ? `${more} more in Health` : "Health"}
        </Link>
      </div>
      <ul className="divide-y divide-line/60 border-t empty:hidden">
        {open.map((finding, index) => (
          <OpenRow key={finding.id} finding={finding} number={first + index} own={own} onFix={onFix} />
        ))}
        {settled.map((finding) => (
          <SettledRow key={finding.id} finding={finding} project={project} />
        ))}
      </ul>
    </div>
  );
}

interface TopFindingsProps extends FindingsState {
  nameOf(project: string): string;
}

interface PartsProps extends Pick<TopFindingsProps, "nameOf">, Pick<PartProps, "onFix"> {
  top: TopFindings;
}

function Parts({ top: { projects, others, waiting }, nameOf, onFix }: PartsProps): ReactNode {
  const told = projects.filter(
    ({ open, settled, fileErrors }, index) => index === 0 || open.length + settled.length + fileErrors > 0,
  );
  const quiet = projects.filter((own) => !told.includes(own));
  const numbered = told.flatMap(({ project, open }) => open.map(() => project));
  return (
    <>
      {told.map((own) => (
        <ProjectPart
          key={own.project}
          own={own}
          name={nameOf(own.project)}
          first={numbered.indexOf(own.project) + 1}
          onFix={onFix}
        />
      ))}
      {waiting && (
        <p className="truncate bg-panel px-3 text-faint leading-8">
          What keeps going wrong in {waiting.map(nameOf).join(", ")} shows here once the sessions there have been read.
        </p>
      )}
      {quiet.length + (waiting ? 0 : others) > 0 && (
        <p className="truncate bg-panel px-3 text-faint text-xs/6">
          {quiet.map(({ project, sessions, unchecked, gaps }, index) => (
            <span key={project}>
              {index === 0 && "Nothing recurs in "}
              <Link href={healthPath(project)} className="text-soft underline decoration-faint/60 underline-offset-2">
                {nameOf(project)}
              </Link>{" "}
              ({plural(sessions, "session")}
              {unchecked.length + gaps.length > 0 &&
                `; ${plural(unchecked.length + gaps.length, "check")} could not run`}
              ){index < quiet.length - 1 ? ", " : ". "}
            </span>
          ))}
          {others > 0 &&
            `To see ${others === 1 ? "the older project" : `one of ${others} older projects`}, choose it in the filter.`}
        </p>
      )}
    </>
  );
}

export function TopFindingsPanel({ top, problem, nameOf, reload }: TopFindingsProps): ReactNode {
  const [fixing, setFixing] = useState<Fixing>();
  const close = (): void => {
    setFixing(undefined);
    reload();
  };
  if (top?.projects.length === 0 && !top.waiting) return null;
  return (
    <section
      aria-label="What keeps going wrong"
      className="mx-4 mb-3 shrink-0 divide-y overflow-hidden rounded-lg border"
    >
      {top ? (
        <Parts top={top} nameOf={nameOf} onFix={setFixing} />
      ) : (
        <p className={`truncate bg-panel px-3 leading-8 ${problem ? "text-warn" : "text-faint"}`}>
          {problem ? `The findings could not be loaded. ${problem}` : "Looking for what keeps going wrong…"}
        </p>
      )}
      <Suspense>
        {fixing && (
          <LessonDialog {...fixing} topic={{ id: fixing.finding.id, project: fixing.project }} onClose={close} />
        )}
      </Suspense>
    </section>
  );
}
