// What the checks of mechanisms share in reporting.

import type { Repair } from "../../../../model/health";
import type { Detection } from "../../../../model/interfaces/check";
import { groupBy } from "../../../../util/collections";
import { preview } from "../../../../util/text";

interface Written {
  path: string;
  text: string;
}

function lineOf({ text }: Written, line: number): string {
  return text.split("\n", line)[line - 1] ?? "";
}

export function placeIn(file: Written, line: number): Pick<Detection, "path" | "line" | "evidence"> {
  return { path: file.path, line, evidence: preview(lineOf(file, line)) };
}

/** Undefined unless the line has that text just once. */
export function replacing(file: Written, line: number, before: string, after: string): Repair | undefined {
  const isPlain = lineOf(file, line).split(before).length === 2;
  return isPlain ? { kind: "replace", path: file.path, line, before, after } : undefined;
}

/** One finding for a fault that a file repeats, which names the other lines. A repair would mend only one of them. */
export function merged(found: Detection[], faultOf = ({ about }: Detection): string => about): Detection[] {
  return [...groupBy(found, (one) => `${one.path}\0${faultOf(one)}`).values()].flatMap(([first, ...rest]) => {
    if (!first) return [];
    const lines = [...new Set(rest.map(({ line }) => line))].filter((line) => line !== first.line);
    const isAlone = lines.length === 0 && rest.every(({ about }) => about === first.about);
    const repair = isAlone || first.repair?.kind === "make_executable" ? first.repair : undefined;
    const more = lines.length > 8 ? ` and ${lines.length - 8} more` : "";
    const also = ` Likewise on ${lines.length > 1 ? "lines" : "line"} ${lines.slice(0, 8).join(", ")}${more}.`;
    return { ...first, message: first.message + (lines.length > 0 ? also : ""), repair };
  });
}

export function mergedUnlessRepaired(found: Detection[], faultOf: (one: Detection) => string): Detection[] {
  return [
    ...found.filter(({ repair }) => repair),
    ...merged(
      found.filter(({ repair }) => !repair),
      faultOf,
    ),
  ];
}
