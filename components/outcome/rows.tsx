import {
  ChevronRight,
  CircleCheck,
  CircleX,
  GitCommitHorizontal,
  GitPullRequest,
  Hand,
  ListX,
  TriangleAlert,
} from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { senderOf } from "@/core/model/describe";
import type { CheckOutcome, FileOutcome, Incident, SessionOutcome, TurnOutcome } from "@/core/model/outcome";
import { checkHistory, checkName, editsAfter, fileNote, INCIDENT_NAMES } from "@/core/model/outcome-words";
import { isAutomatic } from "@/core/model/session";
import { formatCost, plural } from "@/core/util/format";
import { useReplay } from "../replay/replay-context";
import { Patch } from "../text/diff";
import { Button } from "../ui/button";
import { Badge } from "../ui/status";
import { Ticked } from "../ui/ticked";
import { ROW, RoundButton, RoundRow, useOpen } from "./parts";

const END_TONES: Record<TurnOutcome["end"], string> = {
  answered: "text-soft",
  interrupted: "text-warn",
  stopped: "text-bad",
  open: "text-faint",
  no_request: "text-faint",
  rewound: "text-warn",
};

export function TurnRow({ turn }: { turn: TurnOutcome }): ReactNode {
  const open = useOpen();
  const { unpriced, undercounted, estimated } = useReplay().session.counts;
  const { id, prompt, end, ending, round, rounds, files, commits, cost } = turn;
  const figures = [
    files > 0 && plural(files, "file"),
    commits > 0 && plural(commits, "commit"),
    rounds > 0 && plural(rounds, "round"),
    cost !== null && formatCost(cost, unpriced + undercounted, estimated),
  ];
  const half = "min-w-0 flex-1 truncate text-left hover:underline";
  return (
    <div className={`${ROW} hover:bg-hover`}>
      <Button
        onClick={() => open({ turn: id })}
        title={prompt}
        className={`${half} ${end === "rewound" ? "line-through" : ""}`}
      >
        {(isAutomatic(turn) || !prompt) && <span className="mr-2 text-faint">{senderOf(turn)}</span>}
        {prompt}
      </Button>
      {ending && (
        <Button
          onClick={() => open(round ? { round } : { turn: id })}
          title={ending}
          className={`${half} ${END_TONES[end]}`}
        >
          <span aria-hidden className="mr-2 text-faint">
            →
          </span>
          {ending}
        </Button>
      )}
      <span className="w-64 shrink-0 truncate text-right text-faint text-xs tabular-nums max-lg:hidden">
        {figures.filter(Boolean).join(" · ")}
      </span>
    </div>
  );
}

/** A row that opens to show more. `end` stands beside it, as a button may not hold another. */
function Opening({ head, end, children }: { head: ReactNode; end?: ReactNode; children(): ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <div className="flex items-center whitespace-nowrap pr-2.5 hover:bg-hover">
        <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)} className={`${ROW} pl-1.5`}>
          <ChevronRight size={13} className={`-mr-1 shrink-0 text-faint ${isOpen ? "rotate-90" : ""}`} />
          {head}
        </Button>
        <span className="min-w-17 shrink-0 text-right text-xs">{end}</span>
      </div>
      {isOpen && <div className="border-y bg-panel">{children()}</div>}
    </>
  );
}

function Note({ children }: { children: ReactNode }): ReactNode {
  return <p className="flex flex-wrap gap-x-2 px-3 py-1 text-soft text-xs wrap-anywhere">{children}</p>;
}

export function FileRow({ file }: { file: FileOutcome }): ReactNode {
  const { path, added, removed, rounds, diff, isOutside } = file;
  const at = path.lastIndexOf("/") + 1;
  const head = (
    <>
      <span title={path} className={`flex min-w-0 font-mono text-xs ${isOutside ? "text-soft" : ""}`}>
        <span className="truncate text-faint">{path.slice(0, at)}</span>
        <span className="max-w-full shrink-0 truncate">{path.slice(at)}</span>
      </span>
      <span className="shrink-0 text-faint text-xs">{fileNote(file)}</span>
      <span className="ml-auto shrink-0 space-x-1.5 font-mono text-xs">
        {added > 0 && <span className="text-good">+{added}</span>}
        {removed > 0 && <span className="text-bad">−{removed}</span>}
      </span>
    </>
  );
  return (
    <Opening head={head} end={<RoundButton round={rounds.at(-1) ?? ""} />}>
      {() => (
        <>
          <Note>
            Changed in{" "}
            {rounds.map((round) => (
              <RoundButton key={round} round={round} />
            ))}
          </Note>
          {diff.map(({ hunks, isNumbered, lacksBefore }, index) => (
            <Fragment key={index}>
              {index > 0 && <Note>The next edits do not follow on from those above, as after a formatter.</Note>}
              {lacksBefore && <Note>What the file held before is not on record.</Note>}
              <div className="bg-page">
                <Patch
                  hunks={hunks}
                  path={path}
                  isNumbered={isNumbered}
                  after={hunks
                    .flatMap(({ lines }) => lines.flatMap((line) => (line[0] === "-" ? [] : line.slice(1))))
                    .join("\n")}
                />
              </div>
            </Fragment>
          ))}
        </>
      )}
    </Opening>
  );
}

export function CheckRow({ check }: { check: CheckOutcome }): ReactNode {
  const { verdict, round, line, editedAfter, unclear } = check;
  const Icon = verdict === "passed" ? CircleCheck : CircleX;
  const head = (
    <>
      <span
        className={`flex w-15 shrink-0 items-center gap-1 font-medium text-xs ${verdict === "passed" ? "text-good" : "text-bad"}`}
      >
        <Icon size={13} aria-hidden className="shrink-0" /> {verdict}
      </span>
      <span title={checkName(check)} className="mr-auto truncate font-mono text-xs">
        {checkName(check)}
      </span>
      {unclear && <Badge tone="quiet">run again, no verdict</Badge>}
      {editedAfter.length > 0 && <Badge tone="warn">{editsAfter(check)}</Badge>}
    </>
  );
  return (
    <Opening head={head} end={<RoundButton round={round} />}>
      {() => (
        <>
          <Note>
            {checkHistory(check) ?? "1 run"}. {line && <samp className="font-mono">{line}</samp>}
          </Note>
          {unclear && (
            <Note>
              Its output shows no verdict in <RoundButton round={unclear} />
            </Note>
          )}
          {editedAfter.map((edit) => (
            <Note key={edit.path}>
              <span className="font-mono">{edit.path}</span> changed in <RoundButton round={edit.round} />
            </Note>
          ))}
        </>
      )}
    </Opening>
  );
}

export type Shipped = SessionOutcome["commits" | "pulls"][number];

export function ShippedRow({ item }: { item: Shipped }): ReactNode {
  const [Icon, name, text] =
    "url" in item
      ? [GitPullRequest, `#${item.url.split("/").at(-1)}`, item.title ?? item.url]
      : [GitCommitHorizontal, item.hash?.slice(0, 7) ?? "no hash", item.subject];
  return (
    <RoundRow round={item.round} title={"url" in item ? item.url : text}>
      <Icon size={14} aria-label={"url" in item ? "Pull request" : "Commit"} className="shrink-0 text-faint" />
      <span className="min-w-13 shrink-0 font-mono text-soft text-xs">{name}</span>
      <span className="truncate">{text}</span>
    </RoundRow>
  );
}

const INCIDENT_ICONS = { correction: Hand, breach: ListX, alert: TriangleAlert };

export function IncidentRow({ incident: { kind, text, round, times } }: { incident: Incident }): ReactNode {
  const Icon = INCIDENT_ICONS[kind];
  return (
    <RoundRow round={round} title={text}>
      <Icon
        size={13}
        aria-label={INCIDENT_NAMES[kind]}
        className={`shrink-0 ${kind === "correction" ? "text-by-human" : "text-warn"}`}
      />
      <span className="truncate">
        <Ticked text={text} />
      </span>
      {times > 1 && <Badge tone="quiet">{times} times</Badge>}
    </RoundRow>
  );
}
