import { type ReactNode, useState } from "react";
import type { Query } from "@/core/analysis/why/query";
import { targetOf } from "@/core/model/actions";
import { gistOf, isList, type Passage } from "@/core/session/context/passages";
import { formatTokens, plural, relativeTo } from "@/core/util/format";
import { useReplay } from "../replay/replay-context";
import { RoundLink } from "../replay/round-link";
import { Fold } from "../ui/fold";
import { SourceLabel } from "../ui/source-label";
import { ShowMore } from "../ui/unfolding";
import { ActionView } from "./action-view";
import { FileText } from "./call-result";
import { PassageText } from "./passage-text";

const LATEST_PASSAGES = 200;
const CERTAINTY_NOTES = {
  reported: "The client's own records give this source.",
  inferred: "The source is inferred from the request's text.",
};

interface Setting {
  tokensPerChar: number;
  startsOpen?: boolean;
  query?: Query;
}

interface RowProps extends Setting {
  passage: Passage;
  /** Stands before the source. */
  badge?: ReactNode;
  /** Stands in place of the text. */
  children?: ReactNode;
}

export function PassageRow({ passage, tokensPerChar, startsOpen, query, badge, children }: RowProps): ReactNode {
  const { project } = useReplay().session;
  const { text, label, action, entered, certainty } = passage;
  // Of a list, only an entry has a file.
  const { source, reason } =
    passage.pieces.find((piece) => piece.source.line && query?.isIn(piece.text)) ??
    (isList(passage) ? { source: { kind: passage.source.kind } } : passage);
  const head = (
    <>
      {badge}
      <span className="flex max-w-[65%] shrink-0">
        <SourceLabel source={source} label={label} project={project} />
      </span>
      <span className="min-w-0 flex-1 truncate text-faint">
        {action ? relativeTo(project, targetOf(action)) : gistOf(passage)}
      </span>
      <span className="shrink-0 text-faint text-xs tabular-nums">~{formatTokens(text.length * tokensPerChar)}</span>
    </>
  );
  const body = (): ReactNode => (
    <div className="border-t bg-panel">
      <p className="flex flex-wrap gap-x-3 px-3 pt-2 text-soft text-xs">
        {entered && (
          <span>
            Since <RoundLink id={entered} />
          </span>
        )}
        {reason && <span>Why: {reason}</span>}
        {source.hook && source.path && <span className="font-mono">{source.hook}</span>}
        <span title={CERTAINTY_NOTES[certainty]} className="ml-auto text-faint">
          {certainty}
        </span>
      </p>
      {children ??
        (action && action.kind !== "read" && !query ? (
          <ActionView action={action} />
        ) : source.kind === "tool_result" && source.path && !query ? (
          <div className="px-3 py-2">
            <FileText text={text} path={source.path} />
          </div>
        ) : (
          <PassageText passage={passage} query={query} limit={startsOpen ? 8 : 60} />
        ))}
    </div>
  );
  return (
    <Fold head={head} startsOpen={startsOpen}>
      {body}
    </Fold>
  );
}

export function PassageList({ passages, ...setting }: Setting & { passages: Passage[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const hidden = showsAll ? 0 : Math.max(0, passages.length - LATEST_PASSAGES);
  return (
    <div className="divide-y divide-line/60">
      {hidden > 0 && (
        <div className="px-3 pb-1.5">
          <ShowMore onClick={() => setShowsAll(true)}>Show {plural(hidden, "earlier passage")}</ShowMore>
        </div>
      )}
      {passages.slice(hidden).map((passage, index) => (
        <PassageRow key={hidden + index} passage={passage} {...setting} />
      ))}
    </div>
  );
}
