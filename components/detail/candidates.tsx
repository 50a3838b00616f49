import { CircleHelp } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Candidate } from "@/core/analysis/why/candidates";
import type { Round } from "@/core/model/rounds";
import { escapeRegExp, startOf } from "@/core/util/text";
import { TestThis } from "../prove/test-this";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { Marked } from "../text/marked";
import { Button } from "../ui/button";
import { Section } from "../ui/section";
import { SourceLabel } from "../ui/source";

function sharedWords({ text, shared }: Candidate): [number, number][] {
  const words = shared
    .toSorted((a, b) => b.length - a.length)
    .map((word) => (/^\w/.test(word) ? "\\b" : "") + escapeRegExp(word));
  const matches = text.matchAll(new RegExp(words.join("|"), "giu"));
  return [...matches].map(({ index, 0: word }) => [index, index + word.length]);
}

function CandidateRow({ candidate }: { candidate: Candidate }): ReactNode {
  const { session, change } = useReplay();
  return (
    <Button
      title="Show it in the request"
      onClick={() => change({ tab: "saw", find: startOf(candidate.text, 200) })}
      className="flex w-full min-w-0 flex-col gap-0.5 px-3 py-1.5 text-left hover:bg-hover"
    >
      <span className="flex max-w-full text-xs">
        <SourceLabel source={candidate.source} label={candidate.label} project={session.project} />
      </span>
      <span className="line-clamp-3 wrap-anywhere">
        <Marked text={candidate.text} matches={sharedWords(candidate)} />
      </span>
    </Button>
  );
}

/** The instructions that bear on a call, or with no call on the round's answer. */
export function WhyThis({ round, call }: { round: Round; call?: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div>
      <Button
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex items-center gap-1 text-faint text-xs hover:text-accent"
      >
        <CircleHelp size={12} />
        {call ? "Why did it do this?" : "Why did it say this?"}
      </Button>
      {isOpen && (
        <Loaded view="candidates" of={round} about={call} className="space-y-2 py-2">
          {({ ranked, conflicts, missing }) => (
            <>
              <p className="text-soft text-xs">
                {ranked.length > 0
                  ? "These were in the window, and name it or say much the same. That is no proof that they caused it."
                  : "No good candidate: nothing in the window names this or says much the same."}{" "}
                {missing}
              </p>
              {conflicts.length > 0 && (
                <Section title="These may pull against each other">
                  {conflicts.map(({ forbids, asks }, index) => (
                    <div key={index} className="grid grid-cols-2 divide-x bg-warn/5">
                      <CandidateRow candidate={asks} />
                      <CandidateRow candidate={forbids} />
                    </div>
                  ))}
                </Section>
              )}
              {ranked.length > 0 && (
                <Section title="Candidates">
                  {ranked.map((candidate, index) => (
                    <div key={index} className="flex items-center">
                      <CandidateRow candidate={candidate} />
                      <TestThis
                        round={round.id}
                        without={candidate.text}
                        call={round.toolCalls.find(({ id }) => id === call)}
                        className="mx-2 shrink-0"
                      />
                    </div>
                  ))}
                </Section>
              )}
            </>
          )}
        </Loaded>
      )}
    </div>
  );
}
