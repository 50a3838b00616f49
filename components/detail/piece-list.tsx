import { type ReactNode, useState } from "react";
import { targetOf } from "@/core/actions";
import { SOURCE_NAMES } from "@/core/describe";
import { formatTokens, plural, relativeTo } from "@/core/format";
import { preview } from "@/core/text";
import type { Piece } from "@/core/vocabulary";
import { Fold } from "../ui/fold";
import { LongText, ShowMore } from "../ui/long-text";
import { SourceIcon } from "../ui/source";
import { ActionView } from "./action-view";

const LATEST_PIECES = 200;

interface Setting {
  tokensPerChar: number;
  project: string | null;
  startsOpen?: boolean;
}

function PieceRow({
  piece: { text, source, label, action },
  tokensPerChar,
  project,
  startsOpen,
}: Setting & { piece: Piece }): ReactNode {
  const name = source.path ? relativeTo(project, source.path) : label;
  const gist = action
    ? relativeTo(project, targetOf(action))
    : preview(text.replace(/^\s*(<system-reminder>\s*)?(Contents of .*\n)?/, ""));
  const head = (
    <>
      <SourceIcon kind={source.kind} />
      <span className="shrink-0 text-soft">{SOURCE_NAMES[source.kind]}</span>
      {name && <span className="max-w-[45%] shrink-0 truncate font-medium">{name}</span>}
      <span className="min-w-0 flex-1 truncate text-faint">{gist}</span>
      <span className="shrink-0 text-faint text-xs tabular-nums">~{formatTokens(text.length * tokensPerChar)}</span>
    </>
  );
  const body = (): ReactNode => (
    <div className="border-t bg-panel">
      {action && action.kind !== "read" ? (
        <ActionView action={action} />
      ) : (
        <div className="px-3 py-2">
          <LongText text={text} lines={startsOpen ? 8 : 60} />
        </div>
      )}
    </div>
  );
  return (
    <Fold head={head} startsOpen={startsOpen}>
      {body}
    </Fold>
  );
}

export function PieceList({ pieces, ...setting }: Setting & { pieces: Piece[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const hidden = showsAll ? 0 : Math.max(0, pieces.length - LATEST_PIECES);
  return (
    <div className="divide-y divide-line/60">
      {hidden > 0 && (
        <div className="px-3 pb-1.5">
          <ShowMore onClick={() => setShowsAll(true)}>Show {plural(hidden, "earlier piece")}</ShowMore>
        </div>
      )}
      {pieces.slice(hidden).map((piece, index) => (
        <PieceRow key={hidden + index} piece={piece} {...setting} />
      ))}
    </div>
  );
}
