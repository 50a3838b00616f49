import { type ReactNode, useState } from "react";
import { pieceTitle } from "@/core/model/context";
import type { Round } from "@/core/model/rounds";
import type { CacheMiss } from "@/core/session/context/cache-miss";
import type { Change } from "@/core/session/context/changes";
import type { Fate } from "@/core/session/context/compaction";
import { formatCost, formatDuration, formatTokens, plural } from "@/core/util/format";
import { useReplay } from "../replay/replay-context";
import { RoundLink } from "../replay/round-link";
import { Loaded } from "../replay/source";
import { Diff } from "../text/diff";
import { Section } from "../ui/section";
import { Badge, type Tone } from "../ui/status";
import { ShowMore } from "../ui/unfolding";
import { PassageRow } from "./passage-list";

const FIRST_CHANGES = 150;
/** A longer list of rounds would slow every step, so it is filled only once it is reached for. */
const FEW_ROUNDS = 100;

const BADGES: Record<Exclude<Change["kind"], "kept"> | Fate["fate"], [Tone, string]> = {
  entered: ["good", "entered"],
  left: ["bad", "left"],
  rewritten: ["warn", "rewritten"],
  moved: ["quiet", "moved"],
  survived: ["good", "survived"],
  sent_again: ["quiet", "sent again"],
  replaced: ["warn", "newer version"],
  lost: ["bad", "lost"],
};

function badgeOf(kind: keyof typeof BADGES): ReactNode {
  const [tone, words] = BADGES[kind];
  return (
    <span className="flex min-w-18 shrink-0">
      <Badge tone={tone}>{words}</Badge>
    </span>
  );
}

function tally(kinds: (keyof typeof BADGES)[]): string {
  return Object.entries(BADGES)
    .flatMap(([name, [, words]]) => {
      const count = kinds.filter((kind) => kind === name).length;
      return count > 0 ? `${count} ${words}` : [];
    })
    .join(", ");
}

function causeSentence({ cause }: CacheMiss, project: string | null): string {
  switch (cause.kind) {
    case "model":
      return `The model changed from ${cause.from} to ${cause.to}.`;
    case "expired":
      return `${formatDuration(cause.idleMs)} had passed since the last request, and the cache lasts ${cause.lifeMs / 60_000} minutes.`;
    case "differs":
      return `The first thing that differs is ${pieceTitle({ ...cause.was, reason: undefined }, project)}. Nothing after it could be read from the cache.`;
    case "unknown":
      return `Only ${formatDuration(cause.idleMs)} had passed, and nothing ${cause.isWhole ? "in the request's text" : "that was recorded"} differs.`;
  }
}

function CacheMissNote({ miss }: { miss: CacheMiss }): ReactNode {
  const cost = miss.cost === null ? "" : `, which cost ${formatCost(miss.cost, 0, miss.estimated)} extra`;
  return (
    <p className="rounded-lg border border-warn/40 bg-warn/5 px-3 py-2">
      <strong className="font-medium">
        Cache miss: {formatTokens(miss.tokens)} tokens were paid for again{cost}.
      </strong>{" "}
      {causeSentence(miss, useReplay().session.project)}
    </p>
  );
}

function ChangeList({ changes, tokensPerChar }: { changes: Change[]; tokensPerChar: number }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <Section title="In the order sent">
      {(showsAll ? changes : changes.slice(0, FIRST_CHANGES)).map((change, index) =>
        change.kind === "kept" ? (
          <p key={index} className="bg-panel px-3 py-1 text-center text-faint text-xs">
            {plural(change.count, "passage")} unchanged · ~{formatTokens(change.characters * tokensPerChar)}
          </p>
        ) : (
          <PassageRow
            key={index}
            passage={change.passage}
            badge={badgeOf(change.kind)}
            startsOpen={change.kind === "rewritten"}
            tokensPerChar={tokensPerChar}
          >
            {change.kind === "rewritten" ? (
              <Diff
                before={change.before}
                after={change.passage.text}
                path={change.passage.source.path}
                foldsUnchanged
              />
            ) : undefined}
          </PassageRow>
        ),
      )}
      {!showsAll && changes.length > FIRST_CHANGES && (
        <div className="px-3 pb-1.5">
          <ShowMore onClick={() => setShowsAll(true)}>Show all {changes.length}</ShowMore>
        </div>
      )}
    </Section>
  );
}

function BasePicker({ round }: { round: Round }): ReactNode {
  const { labels, query, change } = useReplay();
  const [isWanted, setWanted] = useState(false);
  const offered = [...labels].filter(([id]) => isWanted || labels.size <= FEW_ROUNDS || id === query.base);
  return (
    <select
      onFocus={() => setWanted(true)}
      onPointerDown={() => setWanted(true)}
      aria-label="Compare with"
      value={query.base ?? ""}
      onChange={({ target }) => change({ base: target.value })}
      className="control shrink-0"
    >
      <option value="">the round before</option>
      {offered.map(
        ([id, label]) =>
          label && (
            <option key={id} value={id} disabled={id === round.id}>
              round {label}
            </option>
          ),
      )}
    </select>
  );
}

/** A compaction is marked on the round before it, but changes only the request after it. */
function CompactionAhead({ round }: { round: Round }): ReactNode {
  const { session, labels } = useReplay();
  if (round.kind !== "compaction" && !round.marks.some(({ kind }) => kind === "compaction")) return null;
  const own = session.rounds.filter(({ thread }) => thread === round.thread);
  const next = own.slice(own.findIndex(({ id }) => id === round.id) + 1).find(({ id }) => labels.get(id));
  return (
    next && (
      <p className="text-soft">
        The context was compacted after this request. What that dropped shows in{" "}
        <RoundLink id={next.id} also={{ base: undefined }} />.
      </p>
    )
  );
}

/** What entered the window, left it or was rewritten. */
export function ChangedTab({ round }: { round: Round }): ReactNode {
  const { query } = useReplay();
  return (
    <Loaded view="changes" of={round} about={query.base}>
      {({ base, changes, missing, fates, cacheMiss, tokensPerChar }, shown) => (
        <>
          <div className="flex flex-wrap items-center gap-2">
            Compared with <BasePicker round={shown} />
            <span className="font-medium">
              {base === undefined
                ? "This is the first request of its thread."
                : tally(changes.flatMap(({ kind }) => (kind === "kept" ? [] : kind))) || "Nothing changed."}
            </span>
          </div>
          {missing && <p className="text-soft">{missing}</p>}
          <CompactionAhead round={shown} />
          {cacheMiss && <CacheMissNote miss={cacheMiss} />}
          {fates && fates.length > 0 && (
            <Section title={`Instructions across the compaction: ${tally(fates.map(({ fate }) => fate))}`}>
              {fates.map(({ passage, fate }, index) => (
                <PassageRow key={index} passage={passage} badge={badgeOf(fate)} tokensPerChar={tokensPerChar} />
              ))}
            </Section>
          )}
          {changes.length > 0 && <ChangeList changes={changes} tokensPerChar={tokensPerChar} />}
        </>
      )}
    </Loaded>
  );
}
