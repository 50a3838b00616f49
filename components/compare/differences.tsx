import { FileText } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { blocksOf, howItDiffers, sameSentence } from "@/core/analysis/compare/texts";
import type { Difference, Texts } from "@/core/analysis/compare/vocabulary";
import { sum } from "@/core/util/collections";
import { plural } from "@/core/util/format";
import { Fold } from "../ui/fold";
import { Section } from "../ui/section";
import { SourceIcon } from "../ui/source";
import { Badge } from "../ui/status";
import { Notes } from "./sides";
import { SplitDiff } from "./split-diff";

const MAX_UNFOLDED = 3;
/** A rewritten system prompt would push all the smaller differences off the screen. */
const MAX_UNFOLDED_LINES = 20;

function linesThatDiffer(difference: Difference): number {
  return sum(blocksOf(difference), (block) => ("a" in block ? Math.max(block.a.length, block.b.length) : 0));
}

interface DifferencesProps {
  title: string;
  texts: Texts;
  /** The first few short ones of those that pass start unfolded. */
  opens?(difference: Difference): boolean;
  children?: ReactNode;
}

export function Differences({ title, texts, opens = () => false, children }: DifferencesProps): ReactNode {
  const { differences, gaps, same } = texts;
  const sizes = useMemo(() => new Map(differences.map((own) => [own, linesThatDiffer(own)])), [differences]);
  if (differences.length + gaps.length + same.length === 0) return null;
  const isShort = (own: Difference): boolean => (sizes.get(own) ?? 0) <= MAX_UNFOLDED_LINES;
  const unfolded = differences
    .filter((own) => own.a !== null && own.b !== null && isShort(own) && opens(own))
    .slice(0, MAX_UNFOLDED);
  return (
    <Section title={title}>
      {differences.map((difference) => (
        <Fold
          key={difference.name}
          startsOpen={unfolded.includes(difference)}
          head={
            <>
              {difference.source ? (
                <SourceIcon kind={difference.source.kind} />
              ) : (
                <FileText size={13} className="shrink-0 text-faint" />
              )}
              <span className="truncate font-medium">{difference.name}</span>
              <Badge tone="quiet">{howItDiffers(difference)}</Badge>
              <span className="ml-auto shrink-0 text-faint text-xs tabular-nums">
                {plural(sizes.get(difference) ?? 0, "line")}
              </span>
            </>
          }
        >
          {() => <SplitDiff a={difference.a} b={difference.b} path={difference.source?.path ?? difference.name} />}
        </Fold>
      ))}
      <Notes same={sameSentence(texts)} gaps={gaps} />
      {children}
    </Section>
  );
}
