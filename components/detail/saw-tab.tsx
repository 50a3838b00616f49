import type { ReactNode } from "react";
import { sum } from "@/core/collections";
import { FIDELITY_NOTES, SOURCE_NAMES } from "@/core/describe";
import { formatTokens } from "@/core/format";
import { windowTokens } from "@/core/usage";
import { type Piece, type Round, SOURCE_KINDS, type SourceKind } from "@/core/vocabulary";
import { Loaded } from "../replay/source";
import { Fold } from "../ui/fold";
import { SourceIcon, sourceColor } from "../ui/source";
import { Badge } from "../ui/status";
import { PieceList } from "./piece-list";

const CONVERSATION: SourceKind[] = ["user", "model", "tool_result", "summary"];

const SECTIONS: [title: string, holds: (piece: Piece) => boolean][] = [
  ["System prompt", ({ part }) => part === "system"],
  ["Tools", ({ part }) => part === "tools"],
  ["Instructions and reminders", ({ part, source }) => part === "messages" && !CONVERSATION.includes(source.kind)],
  ["Messages", ({ part, source }) => part === "messages" && CONVERSATION.includes(source.kind)],
];

function WindowShares({ window }: Pick<Round, "window">): ReactNode {
  const kinds = SOURCE_KINDS.filter((kind) => window[kind]);
  if (kinds.length === 0) return null;
  return (
    <div className="space-y-2">
      <div className="flex h-2.5 gap-px overflow-hidden rounded-sm">
        {kinds.map((kind) => (
          <div
            key={kind}
            title={SOURCE_NAMES[kind]}
            className="min-w-0.5"
            style={{ flex: window[kind], background: sourceColor(kind) }}
          />
        ))}
      </div>
      <ul aria-label="Estimated tokens by source" className="flex flex-wrap gap-x-4 gap-y-1 text-soft text-xs">
        {kinds.map((kind) => (
          <li key={kind} className="flex items-center gap-1">
            <SourceIcon kind={kind} />
            {SOURCE_NAMES[kind]} <span className="text-faint tabular-nums">~{formatTokens(window[kind] ?? 0)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function sizeSentence({ usage }: Round): string {
  const tokens = usage && windowTokens(usage);
  if (!usage || !tokens) return "";
  return `${tokens.toLocaleString("en-US")} tokens, ${Math.floor((100 * usage.cacheRead) / tokens)}% read from cache.`;
}

function Pieces({ pieces, round, project }: { pieces: Piece[]; round: Round; project: string | null }): ReactNode {
  const logged = sum(Object.values(round.window), Number) - (round.window.unknown ?? 0);
  const tokensPerChar = logged / (sum(pieces, ({ text }) => text.length) || 1);
  const afterModel = pieces.slice(pieces.findLastIndex(({ source }) => source.kind === "model") + 1);
  const fresh = afterModel.filter(({ part }) => part === "messages");
  return (
    <>
      {fresh.length > 0 && (
        <section aria-label="New in this request" className="space-y-1.5">
          <h3 className="pt-1 font-medium text-faint text-xs">New in this request</h3>
          <div className="overflow-hidden rounded-lg border">
            <PieceList pieces={fresh} startsOpen={fresh.length <= 2} tokensPerChar={tokensPerChar} project={project} />
          </div>
        </section>
      )}
      <section aria-label="The whole request" className="space-y-1.5">
        <h3 className="pt-1 font-medium text-faint text-xs">The whole request</h3>
        {SECTIONS.map(([title, holds]) => {
          const own = pieces.filter(holds);
          const head = (
            <>
              <span className="font-medium">{title}</span>
              <span className="flex-1 text-faint">{own.length}</span>
              <span className="text-faint text-xs tabular-nums">
                ~{formatTokens(sum(own, ({ text }) => text.length) * tokensPerChar)}
              </span>
            </>
          );
          return (
            own.length > 0 && (
              <div key={title} className="overflow-hidden rounded-lg border bg-panel">
                <Fold head={head}>
                  {() => (
                    <div className="border-t bg-page">
                      <PieceList pieces={own} tokensPerChar={tokensPerChar} project={project} />
                    </div>
                  )}
                </Fold>
              </div>
            )
          );
        })}
      </section>
    </>
  );
}

/** What the model was given in a round. */
export function SawTab({ round, project }: { round: Round; project: string | null }): ReactNode {
  return (
    <Loaded view="context" of={round}>
      {({ fidelity, missing, pieces }, shown) => (
        <>
          <p className="flex items-start gap-2">
            <Badge tone={fidelity === "partial" ? "warn" : "quiet"}>{fidelity}</Badge>
            <span>
              {sizeSentence(shown)} <span className="text-soft">{missing ?? FIDELITY_NOTES[fidelity]}</span>
            </span>
          </p>
          <WindowShares window={shown.window} />
          {pieces.length > 0 && <Pieces pieces={pieces} round={shown} project={project} />}
        </>
      )}
    </Loaded>
  );
}
