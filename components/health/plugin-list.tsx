import type { ReactNode } from "react";
import type { Report } from "@/core/analysis/health/report";
import { groupBy, sum } from "@/core/util/collections";
import { formatAge, formatTokens, plural } from "@/core/util/format";

/** A plugin is turned on or off as a whole, so its parts are summed up. The costliest comes first. */
export function PluginList({ report, now }: { report: Report; now: number }): ReactNode {
  const plugins = [...groupBy(report.parts, ({ plugin }) => plugin)].map(([name, parts]) => ({
    name,
    parts: parts.length,
    always: sum(parts, ({ tokens }) => tokens.always),
    usedAt: Math.max(...parts.map(({ lastUse }) => lastUse?.at ?? 0)),
  }));
  if (plugins.length === 0) return null;
  return (
    <ul aria-label="Plugins" className="flex flex-wrap gap-2 text-xs">
      {plugins
        .sort((a, b) => b.always - a.always)
        .map(({ name, parts, always, usedAt }) => (
          <li key={name} suppressHydrationWarning className="rounded-lg border px-2.5 py-1.5 text-soft">
            <b className="font-medium text-[13px]">{name}</b>
            {` plugin · ${plural(parts, "part")} · ${formatTokens(always)} tokens a request`}
            {report.window && ` · ${usedAt > 0 ? `used ${formatAge(now - usedAt)}` : "no use seen"}`}
          </li>
        ))}
    </ul>
  );
}
