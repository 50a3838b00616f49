import { cellsOf, type Waste, wasteSentence } from "../waste";
import { prose, section } from "./markup";

/** A bar ends a cell even within code. */
const cell = (text: string): string => prose(text.replaceAll("|", "¦"));

export function wasteSection(waste: Waste | undefined): string[] {
  if (!waste) return [];
  const rows = waste.rows.map((row) => [row.label, ...cellsOf(row, waste), String(row.sessions), row.finding]);
  return section("Waste", [
    prose(wasteSentence(waste)),
    "",
    "| What | Saving | Of the spend | Sessions | Finding |",
    "| --- | ---: | ---: | ---: | --- |",
    ...rows.map((cells) => `| ${cells.map(cell).join(" | ")} |`),
  ]);
}
