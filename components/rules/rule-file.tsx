// An instruction file with a gutter. The stretches in which nothing is checked start folded.

import { ChevronsUpDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { fileSentence, sizeOf, untouchedSections } from "@/core/analysis/rules/wording";
import type { Rule, RuleFile } from "@/core/model/rules";
import { groupBy } from "@/core/util/collections";
import { plural } from "@/core/util/format";
import { Button } from "../ui/button";
import { Badge } from "../ui/status";
import { Gutter } from "./gutter";

interface RuleFileProps {
  file: RuleFile;
  rules: Rule[];
  selected?: Rule;
  isWhole: boolean;
  onSelect(rule: Rule): void;
}

const ROW = "grid grid-cols-[2.75rem_9.5rem_minmax(0,1fr)]";
const holds = ({ line, endLine }: { line: number; endLine: number }, at: number): boolean =>
  line <= at && at <= endLine;

export function RuleFileView({ file, rules, selected, isWhole, onSelect }: RuleFileProps): ReactNode {
  const [unfolded, setUnfolded] = useState<{ line: number; endLine: number }[]>([]);
  const lines = file.text.trimEnd().split(/\r?\n/);
  const starting = groupBy(rules, ({ line }) => line);
  const untouched = untouchedSections(file);
  const own = selected?.path === file.path ? selected : undefined;
  const open = [...rules.filter((rule) => rule.check || rule === own), ...unfolded];
  const headings = new Set(
    [...untouched, ...open.flatMap((range) => file.sections.findLast((part) => holds(part, range.line)) ?? [])].map(
      ({ line }) => line,
    ),
  );
  const isShown = (at: number): boolean => isWhole || headings.has(at) || open.some((range) => holds(range, at));

  const lineRow = (at: number): ReactNode => {
    const section = untouched.find((part) => holds(part, at));
    const unselected = own && holds(own, at) ? undefined : rules.find((one) => holds(one, at));
    const isHeading = file.sections.some(({ line }) => line === at);
    return (
      <div key={at} className={`${ROW} ${own && holds(own, at) ? "bg-selected" : ""}`}>
        <span className="select-none pr-2 text-right font-mono text-faint text-xs/5">{at}</span>
        <div className={section ? "border-r-2 border-r-faint/60 border-dotted" : "border-r"}>
          {section?.line === at && (
            <p className="flex h-5 items-center px-1.5">
              <Badge tone="quiet">never touched</Badge>
            </p>
          )}
          {(starting.get(at) ?? []).map((rule) => (
            <Button
              key={rule.id}
              title={rule.text}
              aria-pressed={rule === own}
              onClick={() => onSelect(rule)}
              className="block w-full scroll-my-16 border-transparent border-l-2 px-1.5 hover:bg-hover aria-pressed:border-accent"
            >
              <Gutter rule={rule} />
            </Button>
          ))}
        </div>
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: the button in the gutter does the same */}
        <p
          onClick={() => unselected && onSelect(unselected)}
          className={`code min-h-5 px-3 ${isHeading ? "font-semibold" : ""} ${section ? "text-soft" : ""}`}
        >
          {lines[at - 1]}
          {section?.line === at && (
            <span className="inline-block pl-3 font-normal font-sans text-faint">{sizeOf(section)}</span>
          )}
        </p>
      </div>
    );
  };

  const foldRow = (range: { line: number; endLine: number }): ReactNode => {
    const hidden = rules.filter(({ line }) => holds(range, line)).length;
    return (
      <Button
        key={`fold-${range.line}`}
        onClick={() => setUnfolded([...unfolded, range])}
        className={`${ROW} w-full items-center bg-panel py-0.5 text-left text-[11px] text-faint hover:bg-hover hover:text-ink`}
      >
        <ChevronsUpDown size={12} className="mr-2 justify-self-end" />
        <span className="col-start-3 px-3">
          {plural(range.endLine - range.line + 1, "line")}
          {hidden > 0 && `, ${plural(hidden, "rule")} with no check yet`}
        </span>
      </Button>
    );
  };

  const rows: ReactNode[] = [];
  for (let at = 1; at <= lines.length; at++) {
    const line = at;
    while (!isShown(at) && at < lines.length && !isShown(at + 1)) at++;
    rows.push(at === line ? lineRow(at) : foldRow({ line, endLine: at }));
  }
  return (
    <section aria-label={file.path} className="overflow-hidden rounded-lg border">
      <h2 className="flex flex-wrap items-baseline gap-x-3 border-b px-3 py-2">
        <span className="font-semibold wrap-anywhere">{file.path}</span>
        <span className="text-faint text-xs">{fileSentence(file, rules)}</span>
      </h2>
      {rows}
    </section>
  );
}
