import { ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { breachCauses, enforcedSentence, leftOutSentences, sizeOf, verdictOf } from "@/core/analysis/rules/wording";
import type { Rule, RuleCheck } from "@/core/model/rules";
import { CHECK_FORMS } from "@/core/rules/forms";
import { Button } from "../ui/button";
import { Fact } from "../ui/fact";
import { Section } from "../ui/section";
import { Occasion, Periods } from "./occasions";

const FEW = 6;
const ORIGINS = {
  text: "derived from the rule's words",
  "reins.json": "from reins.json",
  lint_rules: "from the lint rule",
  pitfalls: "from the pitfall's trigger",
};

function CheckView({ check, onChange }: { check: RuleCheck; onChange?(): void }): ReactNode {
  const { title, fields } = CHECK_FORMS[check.kind];
  const values = new Map(Object.entries(check));
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-3 px-3 py-2">
      <Fact name="Kind">
        {onChange && (
          <Button onClick={onChange} className="float-right text-accent text-xs/5 hover:underline">
            Change
          </Button>
        )}
        {title}
      </Fact>
      {fields.map(
        ({ name, label }) =>
          values.get(name) && (
            <Fact key={name} name={label}>
              <p className="code">{[values.get(name)].flat().join("\n")}</p>
            </Fact>
          ),
      )}
    </dl>
  );
}

interface RuleDetailProps {
  rule: Rule;
  /** With the written check that is to be changed. */
  onDraft(old?: RuleCheck): void;
  onEnforce(action: "enforce" | "unenforce"): void;
}

export function RuleDetail({ rule, onDraft, onEnforce }: RuleDetailProps): ReactNode {
  const { path, line, text, checks, checkFrom, periods, breaches, examples, unknown, enforced, obstacle } = rule;
  const [showsAll, setShowsAll] = useState(false);
  // The examples are the first of the breaches, with their texts.
  const listed = [...examples, ...breaches.slice(examples.length, showsAll ? undefined : FEW)];
  return (
    <aside aria-label="Rule" className="space-y-2 lg:sticky lg:top-3 lg:max-h-[calc(100vh-4.5rem)] lg:overflow-y-auto">
      <div className="space-y-2 rounded-lg border bg-panel p-3">
        <p className="font-semibold text-sm">{verdictOf(rule)}</p>
        <p className="code line-clamp-8 border-l-2 pl-3 text-soft">{text}</p>
        {breaches.length > 0 && <p className="text-soft text-xs/5">{breachCauses(rule)}</p>}
        {enforced && (
          <p suppressHydrationWarning className="text-good text-xs/5 wrap-anywhere">
            {enforcedSentence(rule)}
          </p>
        )}
        {leftOutSentences(rule).map((sentence) => (
          <p key={sentence} className="text-soft text-xs/5">
            {sentence}
          </p>
        ))}
        {obstacle && checks.length > 0 && <p className="text-soft text-xs/5">It cannot be enforced. {obstacle}</p>}
        <p className="text-faint text-xs wrap-anywhere">
          {path}:{line} · {sizeOf(rule)}
        </p>
        <div className="flex flex-wrap gap-2">
          {!obstacle && !enforced?.isCurrent && (
            <Button
              onClick={() => onEnforce("enforce")}
              className={breaches.length + unknown > 0 || enforced ? "control primary" : "control"}
            >
              <ShieldCheck size={13} /> {enforced ? "Enforce again" : "Enforce"}
            </Button>
          )}
          {enforced && <Button onClick={() => onEnforce("unenforce")}>Stop enforcing</Button>}
          <Button onClick={() => onDraft()} className={checks.length > 0 ? "control" : "control primary"}>
            Draft a check
          </Button>
        </div>
      </div>
      {enforced && enforced.caught.length > 0 && (
        <Section title={enforced.caught.length > FEW ? "The latest that it stopped" : "What it stopped"}>
          {enforced.caught.slice(0, FEW).map((stop, index) => (
            <Occasion key={index} occasion={stop} isStopped />
          ))}
        </Section>
      )}
      {periods.some(({ kept, broken }) => kept + broken > 0) && (
        <Section title="How often it was kept, with 95% intervals">
          <Periods periods={periods} />
        </Section>
      )}
      {breaches.length > 0 && (
        <Section title="Breaches">
          {listed.map((breach, index) => (
            <Occasion key={index} occasion={breach} />
          ))}
          {listed.length < breaches.length && (
            <Button onClick={() => setShowsAll(true)} className="w-full py-1.5 text-accent text-xs hover:bg-hover">
              Show all {breaches.length}
            </Button>
          )}
        </Section>
      )}
      {unknown > 0 && (
        <Section title={unknown > rule.unknownExamples.length ? "The latest calls in doubt" : "Calls in doubt"}>
          {rule.unknownExamples.map((call, index) => (
            <Occasion key={index} occasion={call} />
          ))}
        </Section>
      )}
      {checkFrom && checks.length > 0 && (
        <Section title={`Check, ${ORIGINS[checkFrom]}`}>
          {checks.map((check, index) => (
            <CheckView
              key={index}
              check={check}
              onChange={checkFrom === "reins.json" ? () => onDraft(check) : undefined}
            />
          ))}
        </Section>
      )}
    </aside>
  );
}
