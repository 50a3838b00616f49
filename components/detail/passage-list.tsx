import { type ReactNode, useMemo, useState } from "react";
import stripAnsi from "strip-ansi";
import type { Query } from "@/core/analysis/why/query";
import { targetOf } from "@/core/model/actions";
import { basisOf } from "@/core/model/sources";
import { gistOf, isList, type Passage, placeIn } from "@/core/session/context/passages";
import { formatTokens, plural, relativeTo } from "@/core/util/format";
import { useReplay } from "../replay/replay-context";
import { RoundLink } from "../replay/round-link";
import { type CodeLine, CodeLines } from "../text/code-lines";
import { languageOf } from "../text/languages";
import { stretchesIn } from "../text/marked";
import { Fold } from "../ui/fold";
import { SourceLabel } from "../ui/source";
import { ShowMore } from "../ui/unfolding";
import { ActionView } from "./action-view";
import { FileText } from "./call-result";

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

const LINES_BEFORE_MATCH = 2;
const MAX_MATCHES = 1000;

function isOneFile({ pieces, source }: Passage): boolean {
  return source.kind !== "hook" && pieces.every((piece) => piece.source.path === source.path);
}

function linesOf(passage: Passage, query: Query | undefined): CodeLine[] {
  const numbers = new Map<number, number>();
  let row = 0;
  for (const { text, source } of isOneFile(passage) ? passage.pieces : []) {
    const own = text.split("\n");
    for (const [index, line] of own.entries())
      if (source.line && line.trim()) numbers.set(row + index, source.line + index);
    row += own.length - 1;
  }
  const plain = stripAnsi(passage.text).trimEnd();
  const matches = query?.matches(plain).slice(0, MAX_MATCHES) ?? [];
  let offset = 0;
  return plain.split("\n").map((text, index) => {
    const start = offset;
    offset += text.length + 1;
    return {
      text,
      number: numbers.get(index),
      isAside: numbers.size > 0 && !numbers.has(index),
      matches: stretchesIn(matches, start, text.length),
    };
  });
}

/** A passage with the line numbers of its file, opened at the first match. */
function PassageText({ passage, query, limit }: { passage: Passage; query?: Query; limit: number }): ReactNode {
  const lines = useMemo(() => linesOf(passage, query), [passage, query]);
  const first = lines.findIndex(({ matches = [] }) => matches.length > 0);
  // Long lines before the match could use up all the room.
  const isBrief = lines.slice(Math.max(0, first - LINES_BEFORE_MATCH), first).every(({ text }) => text.length < 200);
  return (
    <CodeLines
      lines={lines}
      language={isOneFile(passage) ? languageOf(passage.source.path) : undefined}
      count={Math.max(limit, Math.ceil((lines[first]?.matches?.[0]?.[1] ?? 0) / 100))}
      from={Math.max(0, first - (isBrief ? LINES_BEFORE_MATCH : 0))}
      copy={{ label: "Copy the passage", text: passage.text }}
    />
  );
}

/** That of the first match, or else of the whole. A list has no one file, and a hook's output no one line. */
function citationOf(passage: Passage, query: Query | undefined): Pick<Passage, "source" | "reason"> {
  const [match] = query?.matches(passage.text) ?? [];
  if (match) {
    const { piece, source } = placeIn(passage, match);
    return { source, reason: piece.reason };
  }
  if (isList(passage)) return { source: { kind: passage.source.kind } };
  const isSpread = passage.source.kind === "hook" && passage.pieces.filter(({ source }) => source.line).length > 1;
  return isSpread ? { ...passage, source: { ...passage.source, line: undefined } } : passage;
}

export function PassageRow({ passage, tokensPerChar, startsOpen, query, badge, children }: RowProps): ReactNode {
  const { project } = useReplay().session;
  const { text, label, action, entered, certainty } = passage;
  const { source, reason } = useMemo(() => citationOf(passage, query), [passage, query]);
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
          {basisOf({ certainty, source })}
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
