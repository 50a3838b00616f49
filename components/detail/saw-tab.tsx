import { Search } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { parseQuery, type Query } from "@/core/analysis/why/query";
import { FIDELITY_NOTES } from "@/core/model/context";
import type { Round } from "@/core/model/rounds";
import { isStanding, SOURCE_KINDS, SOURCE_NAMES } from "@/core/model/sources";
import { windowTokens } from "@/core/model/usage";
import { type Passage, passagesOf } from "@/core/session/context/passages";
import { groupBy, sum } from "@/core/util/collections";
import { formatTokens, plural } from "@/core/util/format";
import type { SawView } from "@/core/views/round/saw";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { Fold } from "../ui/fold";
import { Section } from "../ui/section";
import { SourceIcon, sourceColor } from "../ui/source";
import { SourceStacks, tokensOf } from "../ui/source-stacks";
import { Badge } from "../ui/status";
import { PassageList } from "./passage-list";

const MAX_OPEN = 3;
const MAX_BAR_PX = 16;

const PARTS: [title: string, holds: (passage: Passage) => boolean][] = [
  ["System prompt", ({ part }) => part === "system"],
  ["Tools", ({ part }) => part === "tools"],
  ["Instructions and reminders", ({ part, source }) => part === "messages" && isStanding(source.kind)],
  ["Messages", ({ part, source }) => part === "messages" && !isStanding(source.kind)],
];

interface WindowProps {
  view: SawView;
  round: Round;
}

function sizeSentence({ usage }: Round): string {
  const tokens = usage && windowTokens(usage);
  if (!usage || !tokens) return "";
  return `${tokens.toLocaleString("en-US")} tokens, ${Math.floor((100 * usage.cacheRead) / tokens)}% read from cache.`;
}

function Growth({ round }: { round: Round }): ReactNode {
  const { session, labels } = useReplay();
  const rounds = useMemo(() => {
    const lane = session.rounds.filter(({ id, thread }) => thread === round.thread && labels.get(id));
    return lane.slice(0, lane.findIndex(({ id }) => id === round.id) + 1);
  }, [session, labels, round]);
  const [first] = rounds;
  if (!first || rounds.length < 2) return null;
  return (
    <figure className="w-40 shrink-0 max-lg:hidden">
      <div className="ml-auto" style={{ maxWidth: rounds.length * MAX_BAR_PX }}>
        <SourceStacks rounds={rounds} className="h-12 w-full" />
      </div>
      <figcaption className="mt-1 text-right text-[11px] text-faint">
        {formatTokens(tokensOf(first))} to {formatTokens(tokensOf(round))} in {plural(rounds.length, "round")}
      </figcaption>
    </figure>
  );
}

/** The window by source, and how it grew to this. */
function WindowShares({ view: { pieces, tokensPerChar, unrecorded }, round }: WindowProps): ReactNode {
  const byKind = groupBy(pieces, ({ source }) => source.kind);
  const shares = SOURCE_KINDS.map((kind) => ({
    kind,
    tokens:
      sum(byKind.get(kind) ?? [], ({ text }) => text.length) * tokensPerChar + (kind === "unknown" ? unrecorded : 0),
  })).filter(({ tokens }) => tokens > 0);
  const total = sum(shares, ({ tokens }) => tokens);
  if (total === 0) return null;
  return (
    <div className="flex items-start gap-5">
      <div className="min-w-0 flex-1 space-y-2">
        <div className="flex h-2.5 gap-px overflow-hidden rounded-sm">
          {shares.map(({ kind, tokens }) => (
            <div
              key={kind}
              title={SOURCE_NAMES[kind]}
              className="min-w-0.5"
              style={{ flex: tokens, background: sourceColor(kind) }}
            />
          ))}
        </div>
        <ul aria-label="Estimated tokens by source" className="flex flex-wrap gap-x-4 gap-y-1 text-soft text-xs">
          {shares.map(({ kind, tokens }) => (
            <li key={kind} className="flex items-center gap-1">
              <SourceIcon kind={kind} />
              {SOURCE_NAMES[kind]}
              <span className="text-faint tabular-nums">
                ~{formatTokens(tokens)}
                {tokens >= total / 50 && ` · ${Math.round((100 * tokens) / total)}%`}
              </span>
            </li>
          ))}
          <li className="text-faint">~ estimated from length</li>
        </ul>
      </div>
      <Growth round={round} />
    </div>
  );
}

interface FoundProps {
  passages: Passage[];
  query: Query;
  tokensPerChar: number;
}

function Found({ passages, query, tokensPerChar }: FoundProps): ReactNode {
  const found = passages.filter(({ text }) => query.isIn(text));
  if (found.length === 0) return <p className="text-soft">This request does not hold that text.</p>;
  return (
    <Section title={`Found in ${plural(found.length, "passage")}`}>
      <PassageList
        key={query.text}
        passages={found}
        query={query}
        startsOpen={found.length <= MAX_OPEN}
        tokensPerChar={tokensPerChar}
      />
    </Section>
  );
}

function Passages({ view: { pieces, tokensPerChar }, round }: WindowProps): ReactNode {
  const passages = useMemo(() => passagesOf(pieces), [pieces]);
  const query = parseQuery(useReplay().query.find ?? "");
  if (!("problem" in query)) return <Found passages={passages} query={query} tokensPerChar={tokensPerChar} />;
  const afterModel = passages.slice(passages.findLastIndex(({ source }) => source.kind === "model") + 1);
  const fresh = afterModel.filter(({ part, entered }) => part === "messages" && entered === round.id);
  return (
    <>
      <Section title="The whole request">
        {PARTS.map(([title, holds]) => {
          const own = passages.filter(holds);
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
              <div key={title} className="bg-panel">
                <Fold head={head}>
                  {() => (
                    <div className="border-t bg-page pl-4">
                      <PassageList passages={own} tokensPerChar={tokensPerChar} />
                    </div>
                  )}
                </Fold>
              </div>
            )
          );
        })}
      </Section>
      {fresh.length > 0 && (
        <Section title="New in this request">
          <PassageList passages={fresh} startsOpen={fresh.length < MAX_OPEN} tokensPerChar={tokensPerChar} />
        </Section>
      )}
    </>
  );
}

/** What the model was given in a round, and where each part came from. */
export function SawTab({ round }: { round: Round }): ReactNode {
  const { query, change } = useReplay();
  return (
    <Loaded view="context" of={round}>
      {(view, shown) => (
        <>
          <p className="flex items-start gap-2">
            <Badge tone={view.fidelity === "partial" ? "warn" : "quiet"}>{view.fidelity}</Badge>
            <span>
              {sizeSentence(shown)} <span className="text-soft">{view.missing ?? FIDELITY_NOTES[view.fidelity]}</span>
            </span>
          </p>
          <WindowShares view={view} round={shown} />
          {view.pieces.length > 0 && (
            <>
              <label className="control w-full focus-within:border-accent">
                <Search size={13} />
                <input
                  type="search"
                  aria-label="Find in this request"
                  placeholder="Find in this request"
                  value={query.find ?? ""}
                  onChange={({ target }) => change({ find: target.value })}
                  className="min-w-0 flex-1 text-ink outline-none"
                />
              </label>
              <Passages view={view} round={shown} />
            </>
          )}
        </>
      )}
    </Loaded>
  );
}
