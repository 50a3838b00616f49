// Places times along the lanes. A session may lie idle for hours, so long times in which nobody worked are cut short.

import type { Lane } from "../model/team";
import { indexAtTime } from "../util/collections";
import { lengthOf, merged, workOf } from "./lanes";

export interface TimeAxis {
  from: number;
  to: number;
  /** From 0 to 1. */
  placeOf(time: number): number;
  /** The places at which idle time was cut. */
  breaks: number[];
}

const IDLE_MS = 60_000;
/** What a cut takes of the working time, and what all of them may take together. */
const CUT_SHARE = { each: 0.015, all: 0.2 };

export function timeAxis(lanes: Lane[]): TimeAxis {
  const periods = merged(workOf(lanes), IDLE_MS);
  const cut = lengthOf(periods) * Math.min(CUT_SHARE.each, CUT_SHARE.all / periods.length);
  let length = -cut;
  const placed = periods.map((period) => {
    const start = length + cut;
    length = start + period.to - period.from;
    return { ...period, start };
  });
  return {
    from: periods[0]?.from ?? 0,
    to: periods.at(-1)?.to ?? 0,
    breaks: placed.slice(1).map(({ start }) => (start - cut / 2) / length),
    placeOf(time) {
      const index = indexAtTime(placed, time, ({ from }) => from);
      const [own, next] = [placed[index], placed[index + 1]];
      if (!own) return 0;
      const beyond = next && time > own.to ? (cut * (time - own.to)) / (next.from - own.to) : 0;
      return (own.start + Math.min(time, own.to) - own.from + beyond) / length;
    },
  };
}
