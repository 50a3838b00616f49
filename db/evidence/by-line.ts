// A piece of a transcript has hundreds of lines, and a fact's text is in one of them. Only that one is read again.

import type { Evidence, Ref } from "../../core/model/evidence";
import type { Fact } from "../../core/model/facts";
import { Transcript } from "../../core/session/transcript";

/** Gives the fact of a number. */
export type FactsByLine = (number: number) => Fact | undefined;

/** `perLine` is how many facts each line gave. Undefined where the piece has to be read whole. */
export function factsByLine(
  id: number,
  evidence: Evidence | undefined,
  perLine: number[] | null | undefined,
): FactsByLine | undefined {
  if (!evidence || !perLine) return undefined;
  const { meta, body } = evidence;
  if (meta.kind !== "transcript" || meta.erased || meta.startedIn) return undefined;
  const transcript = new Transcript(meta, body);
  const lineOf: number[] = [];
  for (const [line, count] of perLine.entries()) for (let left = count; left > 0; left--) lineOf.push(line);
  const read = new Map<number, Fact>();
  return (number) => {
    const line = lineOf[number];
    if (line === undefined || read.has(number)) return read.get(number);
    let next = lineOf.indexOf(line);
    for (const reading of transcript.read(line)) {
      if (meta.imported) reading.imported = true;
      read.set(next, Object.assign(reading, { ref: [id, next++] satisfies Ref }));
    }
    return read.get(number);
  };
}
