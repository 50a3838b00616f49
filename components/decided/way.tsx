// A call's way, drawn as a line of stations.

import type { ReactNode } from "react";
import type { CitedRule } from "@/core/model/decisions";
import { HOOK_OUTCOME_NAMES, hookWentWrong } from "@/core/model/hook-runs";
import type { Station, StationName } from "@/core/session/deciders/way";
import { Diff } from "../text/diff";
import { LongText } from "../text/long-text";
import { Badge } from "../ui/status";
import { Citation } from "./citation";

const NAMES: Record<StationName, string> = {
  proposed: "Model",
  validation: "Validation",
  hooks: "Hooks",
  rules: "Permission rules",
  mode: "Mode",
  approval: "Approval",
  sandbox: "Sandbox",
  result: "Result",
  after: "Hooks after",
};
const RULE_TONES = { allow: "good", ask: "warn", deny: "bad" } as const;

function RuleLine({ cited, lost }: { cited: CitedRule; lost?: string }): ReactNode {
  const { rule, behavior, source, part } = cited;
  return (
    <div className="flex flex-wrap items-baseline gap-x-2">
      <Badge tone={lost ? "quiet" : RULE_TONES[behavior]}>{lost ? `${lost} ${behavior}` : behavior}</Badge>
      <Citation rule={rule} source={source} />
      {part && <span className="min-w-0 truncate text-faint text-xs">for {part}</span>}
    </div>
  );
}

function Quote({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <figure className="overflow-hidden rounded-md border bg-page">
      <figcaption className="px-3 pt-1.5 text-faint text-xs">{title}</figcaption>
      {children}
    </figure>
  );
}

function Findings({ station }: { station: Station }): ReactNode {
  const { rules, overrode, sources, areCandidates, hooks, rewrite, told } = station;
  // The run that refused is the one that `sources` stand for.
  const others = hooks?.filter(
    ({ command, outcome }) =>
      !sources || (command && outcome !== "blocked" && !sources.some(({ hook }) => hook === command)),
  );
  return (
    <>
      {rules?.map((cited, index) => (
        <RuleLine key={index} cited={cited} />
      ))}
      {overrode?.map((cited, index) => (
        <RuleLine key={index} cited={cited} lost={station.wereOverridden ? "overridden" : "ignored"} />
      ))}
      {sources?.map((source, index) => (
        <div key={index} className="flex items-baseline gap-2">
          {areCandidates && <Badge tone="quiet">perhaps</Badge>}
          <Citation source={source} />
        </div>
      ))}
      {others?.map((run, index) => (
        <div key={index}>
          <div className="flex items-baseline gap-2">
            <Badge tone={hookWentWrong(run) ? "warn" : "quiet"}>
              {run.halts ? "halted" : run.rewrites ? "rewrote" : (run.verdict ?? HOOK_OUTCOME_NAMES[run.outcome])}
              {run.exitCode ? `, exit ${run.exitCode}` : ""}
            </Badge>
            {run.command ? (
              <Citation source={{ kind: "hook", hook: run.command }} />
            ) : (
              <span className="text-soft">{run.event}</span>
            )}
          </div>
          {hookWentWrong(run) && run.said && (
            <div className="text-soft">
              <LongText text={run.said} lines={3} />
            </div>
          )}
        </div>
      ))}
      {rewrite && (
        <Quote
          title={rewrite.before === undefined ? "After. What it was before is not on record." : "Before and after"}
        >
          <Diff before={rewrite.before ?? ""} after={rewrite.after} foldsUnchanged />
        </Quote>
      )}
      {told && (
        <Quote title="The model was told">
          <div className="px-3 pb-1.5">
            <LongText text={told} lines={5} />
          </div>
        </Quote>
      )}
    </>
  );
}

function StationRow({ station }: { station: Station }): ReactNode {
  const { name, state, by, summary } = station;
  const isSettled = state === "settled";
  const isFaint = state === "quiet" || state === "unreached";
  const color = by ? `var(--color-by-${by})` : isFaint ? "var(--color-line)" : "var(--color-faint)";
  return (
    <li
      aria-current={isSettled ? "step" : undefined}
      className={`group grid grid-cols-[0.75rem_8rem_minmax(0,1fr)] gap-x-2.5 px-3 ${isSettled ? "bg-selected" : ""}`}
    >
      <span aria-hidden className="relative flex justify-center">
        <span
          className={`absolute inset-y-0 border-l group-first:top-3 group-last:h-3 ${state === "unreached" ? "border-dashed" : ""}`}
        />
        <span
          className={`relative shrink-0 border-2 ${isSettled ? "mt-2.5 size-2.5 rotate-45" : "mt-2 size-2 rounded-full"}`}
          style={{ borderColor: color, background: isFaint ? "var(--color-page)" : color }}
        />
      </span>
      <span className={isSettled ? "py-1.5 font-semibold" : `py-0.5 leading-5 ${isFaint ? "text-faint" : ""}`}>
        {NAMES[name]}
      </span>
      <div className={`space-y-1.5 leading-5 ${isSettled ? "py-1.5" : "py-0.5"}`}>
        <p className={isSettled ? "font-medium" : isFaint ? "text-faint text-xs leading-5" : "text-soft"}>
          {state === "unreached" ? "not reached" : summary || "–"}
        </p>
        <Findings station={station} />
      </div>
    </li>
  );
}

export function Way({ stations }: { stations: Station[] }): ReactNode {
  return (
    <ol aria-label="Way" className="py-1.5">
      {stations.map((station) => (
        <StationRow key={station.name} station={station} />
      ))}
    </ol>
  );
}
