import { Search } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { parseQuery, type Query } from "@/core/analysis/why/query";
import { FIDELITY_NOTES } from "@/core/model/describe";
import { windowTokens } from "@/core/model/usage";
import { isStanding, type Round } from "@/core/model/vocabulary";
import { type Passage, passagesOf } from "@/core/session/context/passages";
import { sum } from "@/core/util/collections";
import { formatTokens, plural } from "@/core/util/format";
import type { SawView } from "@/core/views/round/views";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { Fold } from "../ui/fold";
import { Section } from "../ui/section";
import { Badge } from "../ui/status";
import { PassageList } from "./passage-list";
import { WindowShares } from "./window-shares";

const MAX_OPEN = 3;

const PARTS: [title: string, holds: (passage: Passage) => boolean][] = [
  ["System prompt", ({ part }) => part === "system"],
  ["Tools", ({ part }) => part === "tools"],
  ["Instructions and reminders", ({ part, source }) => part === "messages" && isStanding(source.kind)],
  ["Messages", ({ part, source }) => part === "messages" && !isStanding(source.kind)],
];

function sizeSentence({ usage }: Round): string {
  const tokens = usage && windowTokens(usage);
  if (!usage || !tokens) return "";
  return `${tokens.toLocaleString("en-US")} tokens, ${Math.floor((100 * usage.cacheRead) / tokens)}% read from cache.`;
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

function Passages({ view: { pieces, tokensPerChar }, round }: { view: SawView; round: Round }): ReactNode {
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
