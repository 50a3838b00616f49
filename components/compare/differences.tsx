import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { howItDiffers, sameSentence } from "@/core/compare/texts";
import type { Difference, Texts } from "@/core/compare/vocabulary";
import { Fold } from "../ui/fold";
import { Section } from "../ui/section";
import { SourceIcon } from "../ui/source";
import { Badge } from "../ui/status";
import { Notes } from "./sides";
import { SplitDiff } from "./split-diff";

const MAX_UNFOLDED = 3;

interface DifferencesProps {
  title: string;
  texts: Texts;
  /** The first few of those that pass start unfolded. */
  opens?(difference: Difference): boolean;
  children?: ReactNode;
}

export function Differences({ title, texts, opens = () => false, children }: DifferencesProps): ReactNode {
  const { differences, gaps, same } = texts;
  if (differences.length + gaps.length + same.length === 0) return null;
  const unfolded = differences.filter((own) => own.a !== null && own.b !== null && opens(own)).slice(0, MAX_UNFOLDED);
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
            </>
          }
        >
          {() => <SplitDiff a={difference.a} b={difference.b} />}
        </Fold>
      ))}
      <Notes same={sameSentence(texts)} gaps={gaps} />
      {children}
    </Section>
  );
}
