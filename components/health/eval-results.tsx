import Link from "next/link";
import type { ReactNode } from "react";
import type { EvalRun } from "@/core/analysis/evals/vocabulary";
import { sessionPath } from "@/core/model/paths";
import { Section } from "../ui/section";
import { Badge } from "../ui/status";

const TONES = { passed: "good", failed: "bad", error: "warn" } as const;

export function EvalResults({ run }: { run: EvalRun }): ReactNode {
  return (
    <Section title="The latest eval run">
      {run.cases.map(({ id, name, outcome, error, checks, session }) => (
        <div key={id} className="flex items-baseline gap-3 px-3 py-1.5">
          <Badge tone={TONES[outcome]}>{outcome}</Badge>
          <div className="min-w-0 flex-1 wrap-anywhere">
            {name}
            {[
              error,
              ...checks.map(({ passed, label, detail }) => !passed && [label, detail].filter(Boolean).join(": ")),
            ].map(
              (text, index) =>
                text && (
                  <p key={index} className="text-soft text-xs">
                    {text}
                  </p>
                ),
            )}
          </div>
          {session && (
            <Link href={sessionPath(session)} prefetch={false} className="shrink-0 text-accent text-xs hover:underline">
              Open the replay
            </Link>
          )}
        </div>
      ))}
    </Section>
  );
}
