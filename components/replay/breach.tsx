import { ListX } from "lucide-react";
import type { ReactNode } from "react";
import { standingWords } from "@/core/analysis/rules/wording";
import { healthPath } from "@/core/model/paths";
import { localProjectOf } from "@/core/model/projects";
import type { Breach } from "@/core/model/rules";
import { describeBreach } from "@/core/model/rules";
import { withoutMarks } from "@/core/util/format";
import { Link } from "../ui/link";
import { Badge } from "../ui/status";
import { Ticked } from "../ui/ticked";
import { useReplay } from "./replay-context";

/** The line of the rule's first breach has told of these. */
export function RepeatedBreaches({ breaches }: { breaches: Breach[] }): ReactNode {
  if (breaches.length === 0) return null;
  const label = [...new Set(breaches.map((breach) => `${describeBreach(breach)} again`))].join(". ");
  return (
    <span title={label} className="shrink-0 text-faint">
      <ListX size={12} aria-label={label} />
    </span>
  );
}

export function BreachLine({ breach }: { breach: Breach }): ReactNode {
  const { rule, text } = breach;
  return (
    <div title={text} className="flex h-5 items-center gap-1 text-warn text-xs">
      <ListX size={12} className="shrink-0" />
      <span className="truncate">
        {describeBreach(breach)} · {withoutMarks(rule.text)}
      </span>
    </div>
  );
}

export function BreachCard({ breach }: { breach: Breach }): ReactNode {
  const { rule, text, wasInWindow } = breach;
  const project = localProjectOf(useReplay().session);
  return (
    <article className="flex gap-2 rounded-lg border border-warn/40 bg-warn/5 p-3">
      <ListX size={14} className="mt-0.5 shrink-0 text-warn" />
      <div className="min-w-0 flex-1 space-y-1.5">
        <h3 className="font-medium wrap-anywhere">
          <Ticked text={text} />
        </h3>
        <blockquote className="line-clamp-3 border-l-2 pl-2 text-soft wrap-anywhere">
          <Ticked text={rule.text.replaceAll("**", "")} />
        </blockquote>
        <p className="flex flex-wrap items-center gap-2 text-xs">
          <span className="font-mono text-soft">
            {rule.path}:{rule.line}
          </span>
          <Badge tone={wasInWindow === false ? "warn" : "quiet"}>{standingWords(breach)}</Badge>
          {project && (
            <Link
              href={healthPath(project, { tab: "rules", rule: rule.id })}
              className="ml-auto text-accent hover:underline"
            >
              How this rule fares
            </Link>
          )}
        </p>
      </div>
    </article>
  );
}
