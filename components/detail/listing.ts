import type { CodeLine } from "../text/code-lines";
import { linesOf } from "../text/long-text";

const NUMBERED = /^ *(\d+)(?:→|\t|: |:$|$)/;
/** A tool may say which file it is before the first line. */
const MAX_HEADING_LINES = 4;

/** A file as a tool printed it, with its line numbers moved to the margin. Undefined where it has none. */
export function listingOf(output: string): CodeLine[] | undefined {
  const lines = linesOf(output);
  let next: number | undefined;
  const listed = lines.map(({ text }, index): CodeLine => {
    const [margin, digits] = text.match(NUMBERED) ?? [];
    const number = Number(digits);
    const isInTurn = next === undefined ? index < MAX_HEADING_LINES && margin !== text : number === next;
    if (margin === undefined || !isInTurn) return { text, isAside: true };
    next = number + 1;
    return { text: text.slice(margin.length), number };
  });
  const numbered = listed.filter(({ isAside }) => !isAside).length;
  return numbered > 1 || listed[0]?.number === 1 ? listed : undefined;
}
