import { Info } from "lucide-react";
import type { ReactNode } from "react";
import type { ProveAnswer } from "@/core/analysis/prove/requests";
import { plural } from "@/core/util/format";
import { CommandLine } from "../ui/command-line";
import { Section } from "../ui/section";
import { LineList } from "./line-list";

export function PlanView({ plan }: { plan: NonNullable<ProveAnswer["plan"]> }): ReactNode {
  return (
    <>
      {plan.lines.length > 0 && (
        <Section title={`${plural(plan.lines.length, "line")} will differ`}>
          <LineList lines={plan.lines} project={plan.project} />
        </Section>
      )}
      {plan.notes.map((note) => (
        <p key={note} className="flex gap-1.5 text-soft text-xs">
          <Info size={12} className="mt-0.5 shrink-0" />
          {note}
        </p>
      ))}
      {plan.doubt && (
        <p className="text-warn">
          {plan.doubt} Run this only if your key and this conversation may go to {plan.upstream}.
        </p>
      )}
      {plan.obstacle && (
        <>
          <p className="text-warn">{plan.obstacle} Start Reins with it, or run this with it:</p>
          <CommandLine command={plan.command} />
        </>
      )}
    </>
  );
}
