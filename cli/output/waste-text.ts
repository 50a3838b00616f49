import { cellsOf, type Waste, wasteSentence } from "../../core/analysis/health/waste";
import { plural } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { harmless, paint } from "./terminal";

export function wasteLines(waste: Waste | undefined): string[] {
  if (!waste) return [];
  const rows = waste.rows.map((row) => ({ ...row, cells: cellsOf(row, waste) }));
  const width = Math.max(...rows.map(({ cells: [saving] }) => saving.length));
  return [
    `${paint("bold", "Waste.")} ${wasteSentence(waste)}`,
    ...rows.map(
      ({ label, sessions, finding, cells: [saving, share] }) =>
        `  ${saving.padStart(width)} ${paint("dim", share.padStart(4))}  ${harmless(preview(label, 80))}  ${paint("dim", `${plural(sessions, "session")} · ${finding}`)}`,
    ),
    "",
  ];
}
