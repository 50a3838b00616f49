import { Diamond, FileText, type LucideIcon, Scale } from "lucide-react";
import { type ReactNode, useState } from "react";
import { partsAtFault } from "@/core/analysis/health/part-findings";
import { unfolded as placesOf } from "@/core/analysis/health/repeats";
import { placeOf, type Report } from "@/core/analysis/health/report";
import { type Finding, LAYERS, type Layer, type Part } from "@/core/model/health";
import { healthPath, sessionPath } from "@/core/model/paths";
import { append, sum } from "@/core/util/collections";
import { formatAge, formatTokens, plural } from "@/core/util/format";
import { Link } from "../ui/link";
import { ShowMore } from "../ui/unfolding";
import { PluginList } from "./plugin-list";
import { SeverityIcon } from "./severity";

const QUESTIONS: Record<Layer, [asks: string, typical: string]> = {
  evolution: ["How does it improve?", "a pitfalls file, eval cases, /learn and /gc"],
  orchestration: ["How is work organised?", "commands and agents"],
  policy: ["What must, or must never, happen?", "rules, permissions and hooks"],
  knowledge: ["What does the agent know?", "CLAUDE.md, module guides and memory"],
  capability: ["What can it do?", "skills and MCP servers"],
};
const NATURES: Record<Part["nature"], { icon: LucideIcon; color: string }> = {
  text: { icon: FileText, color: "text-soft" },
  mechanism: { icon: Diamond, color: "text-by-rule" },
  mixed: { icon: Scale, color: "text-by-mixed" },
};
const FIRST_PARTS = 9;

function costOf({ tokens: { always, whenLoaded } }: Part): string {
  if (always === 0) return whenLoaded > 0 ? `${formatTokens(whenLoaded)} tokens when loaded` : "";
  return `${formatTokens(always)} tokens a request${whenLoaded > 0 ? `, +${formatTokens(whenLoaded)}` : ""}`;
}

interface PartCardProps {
  part: Part;
  findings: Finding[];
  report: Report;
  now: number;
}

function PartCard({ part, findings, report, now }: PartCardProps): ReactNode {
  const { kind, name, path, scope, plugin, nature, loads, lastUse } = part;
  const { icon: Icon, color } = NATURES[nature];
  const [gravest] = findings;
  const tone = { error: "border-bad/50", warning: "border-warn/50", info: "" }[gravest?.severity ?? "info"];
  const title = kind === "instructions" ? path : kind === "command" ? `/${name}` : name;
  return (
    <li title={placeOf(part)} className={`min-w-0 rounded-lg border bg-page px-2.5 py-1.5 text-xs leading-5 ${tone}`}>
      <div className="flex items-center gap-1.5">
        <span className="truncate font-medium text-[13px]">{title}</span>
        <span className="shrink-0 text-faint">
          {plugin ? `${name.includes(`${plugin}:`) ? "plugin" : plugin} ` : scope !== "project" && `${scope} `}
          {kind !== "permissions" && kind.replace("_", " ")}
        </span>
        {gravest && (
          <Link
            href={`${healthPath(report.project, { finding: gravest.id })}#${gravest.id}`}
            title={plural(findings.length, "finding")}
            className="ml-auto flex shrink-0 items-center gap-1 hover:underline"
          >
            <SeverityIcon severity={gravest.severity} /> {findings.length}
          </Link>
        )}
      </div>
      <div className="flex items-center gap-1.5 text-soft">
        <span className={`flex shrink-0 items-center gap-1 ${color}`}>
          <Icon size={12} /> {nature}
        </span>
        <span title={loads} className="truncate">
          · {loads}
        </span>
      </div>
      <div className="flex flex-wrap justify-between gap-x-2 text-faint">
        <span>{costOf(part)}</span>
        {lastUse ? (
          <Link
            suppressHydrationWarning
            href={sessionPath(lastUse.session)}
            className="shrink-0 hover:text-accent hover:underline"
          >
            used {formatAge(now - lastUse.at)}
          </Link>
        ) : (
          report.window && kind !== "evals" && kind !== "lint_rules" && <span className="shrink-0">no use seen</span>
        )}
      </div>
    </li>
  );
}

export function MapTab({ report, now }: { report: Report; now: number }): ReactNode {
  const [unfolded, setUnfolded] = useState<Layer[]>([]);
  const findings = new Map<Part, Finding[]>();
  for (const finding of report.findings)
    for (const part of new Set(placesOf(finding).flatMap((place) => partsAtFault(place, report.parts))))
      append(findings, part, finding);
  const hasFault = (part: Part): number =>
    Number(findings.get(part)?.some(({ severity }) => severity !== "info") ?? false);
  return (
    <div className="space-y-2">
      <p className="text-soft">
        Text is advice, which the model may ignore. Mechanism is enforced whatever the model wants. Upper layers call
        lower ones.
      </p>
      <PluginList report={report} now={now} />
      {LAYERS.map((layer) => {
        const parts = report.parts
          .filter((part) => part.layer === layer)
          .sort((a, b) => hasFault(b) - hasFault(a) || b.tokens.always - a.tokens.always);
        const shown = unfolded.includes(layer) || parts.length <= FIRST_PARTS + 3 ? parts : parts.slice(0, FIRST_PARTS);
        const always = sum(parts, ({ tokens }) => tokens.always);
        return (
          <section
            key={layer}
            aria-label={layer}
            className="grid grid-cols-[10rem_minmax(0,1fr)] gap-4 rounded-xl bg-panel p-3"
          >
            <div>
              <h2 className="font-semibold capitalize">{layer}</h2>
              <p className="text-soft text-xs">{QUESTIONS[layer][0]}</p>
              {always > 0 && <p className="pt-1 text-faint text-xs">{formatTokens(always)} tokens a request</p>}
            </div>
            <div className="space-y-1 self-center">
              <ul className="grid grid-cols-[repeat(auto-fill,minmax(16rem,1fr))] gap-2">
                {shown.map((part, index) => (
                  <PartCard key={index} part={part} findings={findings.get(part) ?? []} report={report} now={now} />
                ))}
              </ul>
              {parts.length === 0 && (
                <p className="text-faint">Nothing yet. This is the place of {QUESTIONS[layer][1]}.</p>
              )}
              {shown.length < parts.length && (
                <ShowMore onClick={() => setUnfolded([...unfolded, layer])}>Show all {parts.length}</ShowMore>
              )}
            </div>
          </section>
        );
      })}
    </div>
  );
}
