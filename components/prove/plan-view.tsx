// What an experiment would change, and what stands between it and being sent.

import { Info } from "lucide-react";
import type { ReactNode } from "react";
import type { ProveAnswer } from "@/core/analysis/prove/vocabulary";
import { plural } from "@/core/util/format";
import { CommandLine } from "../ui/command-line";
import { Section } from "../ui/section";
import { LineList } from "./line-list";

const CALLOUT = "space-y-2 rounded-lg border border-warn/40 bg-warn/5 p-3 wrap-anywhere";

interface PlanViewProps {
  plan: NonNullable<ProveAnswer["plan"]>;
  /** The user has agreed to an address that is only a guess. */
  isAccepted: boolean;
  onAccept(isAccepted: boolean): void;
}

export function PlanView({ plan, isAccepted, onAccept }: PlanViewProps): ReactNode {
  const { lines, project, notes, doubt, obstacle, upstream, command } = plan;
  return (
    <>
      {lines.length > 0 && (
        <Section title={`${plural(lines.length, "line")} will differ`}>
          <LineList lines={lines} project={project} />
        </Section>
      )}
      {notes.map((note) => (
        <p key={note} className="flex gap-1.5 text-soft text-xs">
          <Info size={12} className="mt-0.5 shrink-0" />
          {note}
        </p>
      ))}
      {obstacle && (
        <div className={CALLOUT}>
          <p className="font-medium">{obstacle}</p>
          <p className="text-soft">
            {upstream
              ? "Set it and start Reins again, or run this in a terminal that has it:"
              : "Start Reins again with that address after --upstream and with its key, or run this with them:"}
          </p>
          <CommandLine command={upstream ? command : `${command} --upstream URL`} />
        </div>
      )}
      {doubt && !obstacle && (
        <div className={CALLOUT}>
          <p className="font-medium">{doubt}</p>
          <label className="flex items-center gap-2">
            <input type="checkbox" checked={isAccepted} onChange={({ target }) => onAccept(target.checked)} />
            My key and this conversation may go to {upstream}.
          </label>
        </div>
      )}
    </>
  );
}
