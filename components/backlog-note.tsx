import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import type { BacklogProgress } from "@/core/views/backlog";

const WORDS: Record<BacklogProgress["stage"], [doing: string, meaning: string]> = {
  listing: ["Listing your sessions, the newest first", "Every count and total is still growing."],
  deriving: [
    "Reading your sessions in full",
    "The list and its costs are complete. Alerts, findings and search cover only what has been read.",
  ],
  upgrading: [
    "Reading your sessions again after an upgrade",
    "That goes on while the server runs, the newest first. Every count covers only what has been read.",
  ],
};

/** It stands above every page, as each of them counts something. */
export function BacklogNote({ stage, percent }: BacklogProgress): ReactNode {
  const [doing, meaning] = WORDS[stage];
  return (
    <div role="note" className="relative flex shrink-0 flex-wrap items-center gap-x-2 border-b bg-panel px-4 py-1.5">
      <LoaderCircle size={13} className="text-accent motion-safe:animate-spin" />
      <span className="font-medium tabular-nums">{stage === "listing" ? `${doing}.` : `${doing}: ${percent}%.`}</span>{" "}
      <span className="text-soft">{meaning}</span>
      {stage !== "listing" && (
        <span
          className="absolute -bottom-px left-0 h-0.5 bg-accent transition-[width]"
          style={{ width: `${percent}%` }}
        />
      )}
    </div>
  );
}
