import { FileText } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { blocksOf, howItDiffers, sameSentence } from "@/core/analysis/compare/texts";
import { both, type Difference, type Pair, type Side, type Texts } from "@/core/analysis/compare/vocabulary";
import { sum } from "@/core/util/collections";
import { plural } from "@/core/util/format";
import { changedWords } from "../text/changed-words";
import { highlight, type Token } from "../text/highlight";
import { languageOf } from "../text/languages";
import { Tokens } from "../text/marked";
import { Fold } from "../ui/fold";
import { Section } from "../ui/section";
import { SourceIcon } from "../ui/source";
import { Badge } from "../ui/status";
import { ShowMore } from "../ui/unfolding";
import { Columns, Notes, TINTS } from "./sides";

const MAX_UNFOLDED = 3;
/** A rewritten system prompt would push all the smaller differences off the screen. */
const MAX_UNFOLDED_LINES = 20;
const FIRST_ROWS = 16;

type Row = Pair<string | undefined> | { skipped: number };

function rowsOf(texts: Pair<string | null>): Row[] {
  return blocksOf(texts).flatMap((block): Row[] => {
    if ("skipped" in block) return [block];
    if ("same" in block) return block.same.map((line) => ({ a: line, b: line }));
    const length = Math.max(block.a.length, block.b.length);
    return Array.from({ length }, (_row, index) => ({ a: block.a[index], b: block.b[index] }));
  });
}

function Line({ row, side, tokens }: { row: Pair<string | undefined>; side: Side; tokens: Token[] }): ReactNode {
  const differs = row.a !== row.b && row[side] !== undefined;
  const marks = differs && row.a && row.b ? changedWords(row.a, row.b)[side === "a" ? 0 : 1] : [];
  return (
    <div className={`code flex gap-2 px-3 ${differs ? TINTS[side].line : "text-faint"}`}>
      <span className="w-2 shrink-0 select-none text-faint">{differs && (side === "a" ? "−" : "+")}</span>
      <span className="min-h-5 min-w-0">
        <Tokens tokens={tokens} marks={marks} markClass={TINTS[side].word} />
      </span>
    </div>
  );
}

function SplitDiff({ a, b, path }: Pair<string | null> & { path?: string }): ReactNode {
  const rows = useMemo(() => rowsOf({ a, b }), [a, b]);
  const [isOpen, setOpen] = useState(false);
  const isLong = rows.length > FIRST_ROWS + 4;
  const shown = isLong && !isOpen ? rows.slice(0, FIRST_ROWS) : rows;
  const tokens = both({ a, b }, (_text, side) =>
    highlight(
      shown.map((row) => ("skipped" in row ? "" : (row[side] ?? ""))),
      languageOf(path),
    ),
  );
  return (
    <div className="border-line/60 border-t">
      {shown.map((row, index) =>
        "skipped" in row ? (
          <p key={index} className="text-center text-[11px] text-faint leading-5">
            ⋯ {plural(row.skipped, "line")} alike
          </p>
        ) : (
          <Columns key={index}>{(side) => <Line row={row} side={side} tokens={tokens[side][index] ?? []} />}</Columns>
        ),
      )}
      {isLong && (
        <div className="px-3 pb-1.5">
          <ShowMore onClick={() => setOpen(!isOpen)}>{isOpen ? "Show less" : `Show all ${rows.length} rows`}</ShowMore>
        </div>
      )}
    </div>
  );
}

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
