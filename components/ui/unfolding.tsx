// Long text starts folded, and a huge one opens a stretch at a time, so that the page never has to draw all of it.

import { type ReactNode, useMemo, useState } from "react";
import { sum } from "@/core/util/collections";
import { formatTokens, plural } from "@/core/util/format";
import { startOf } from "@/core/util/text";
import { Button } from "./button";

const CHARS_PER_LINE = 160;
/** Folding is not worth a button for fewer lines than these. */
const SLACK_LINES = 3;
const LINES_AT_A_TIME = 1000;

export function ShowMore({ onClick, children }: { onClick(): void; children: ReactNode }): ReactNode {
  return (
    <Button onClick={onClick} className="mt-1 mr-3 select-none font-sans text-accent text-xs hover:underline">
      {children}
    </Button>
  );
}

function firstOf<Line extends { text: string }>(lines: Line[], count: number): Line[] {
  let room = count * CHARS_PER_LINE;
  return lines.slice(0, count).flatMap((line) => {
    const text = room > 0 ? startOf(line.text, room) : undefined;
    room -= line.text.length;
    return text === undefined ? [] : text === line.text ? line : { ...line, text: `${text}…` };
  });
}

/** The lines to draw, of which `count` at first, and the buttons that change them. Folded, they start at `from`. */
export function useUnfolding<Line extends { text: string }>(
  lines: Line[],
  count: number,
  from = 0,
): [shown: Line[], buttons: ReactNode] {
  const [steps, setSteps] = useState(0);
  const characters = useMemo(() => sum(lines, ({ text }) => text.length), [lines]);
  const fitIn = (room: number): boolean => lines.length <= room && characters <= room * CHARS_PER_LINE;
  const isLong = !fitIn(count + SLACK_LINES);
  const shown = useMemo(() => {
    if (!isLong) return lines;
    return steps === 0 ? firstOf(lines.slice(from), count) : firstOf(lines, steps * LINES_AT_A_TIME);
  }, [lines, isLong, steps, count, from]);
  const whole = lines.length > count ? plural(lines.length, "line") : `${formatTokens(characters)} characters`;
  const buttons = isLong && (
    <div>
      {!fitIn(steps * LINES_AT_A_TIME) && (
        <ShowMore onClick={() => setSteps(steps + 1)}>
          {fitIn((steps + 1) * LINES_AT_A_TIME) ? `Show all ${whole}` : `Show more of ${whole}`}
        </ShowMore>
      )}
      {steps > 0 && <ShowMore onClick={() => setSteps(0)}>Show less</ShowMore>}
    </div>
  );
  return [shown, buttons];
}
