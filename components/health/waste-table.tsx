import type { ReactNode } from "react";
import { cellsOf, shareOf, type Waste, wasteSentence } from "@/core/analysis/health/waste";
import { healthPath } from "@/core/model/paths";
import { plural } from "@/core/util/format";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Ticked } from "../ui/ticked";

/** Each row opens its finding, which has the arithmetic and the fix. */
export function WasteTable({ project, waste }: { project: string; waste: Waste }): ReactNode {
  const largest = Math.max(...waste.rows.map((row) => shareOf(row, waste) ?? 0));
  return (
    <Section title="Waste">
      <p className="bg-panel px-3 py-2">{wasteSentence(waste)}</p>
      <table className="w-full tabular-nums">
        <thead className="sr-only">
          <tr>
            <th>What</th>
            <th>Sessions</th>
            <th>Saving</th>
            <th>Of the spend</th>
          </tr>
        </thead>
        <tbody className="divide-y divide-line/60">
          {waste.rows.map((row) => {
            const [saving, percent] = cellsOf(row, waste);
            const share = shareOf(row, waste);
            return (
              <tr key={row.finding} className="whitespace-nowrap">
                <td className="w-full max-w-0 truncate px-3 py-1.5">
                  <Link href={healthPath(project, { finding: row.finding })} scroll={false} className="hover:underline">
                    <Ticked text={row.label} />
                  </Link>
                </td>
                <td className="px-3 text-right text-faint text-xs">{plural(row.sessions, "session")}</td>
                <td className="px-3 text-right font-medium">{saving}</td>
                <td className="pr-3">
                  {share !== undefined && (
                    <span className="flex items-center gap-2 text-faint text-xs">
                      <span aria-hidden className="w-16 sm:w-28">
                        <span
                          className="block h-1.5 rounded-full bg-accent/60"
                          style={{ width: `${(share / largest) * 100}%` }}
                        />
                      </span>
                      <span className="w-8 text-right">{percent}</span>
                    </span>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Section>
  );
}
