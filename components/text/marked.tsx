import { Fragment, type ReactNode } from "react";
import type { Token } from "./highlight";

export type Stretch = [start: number, end: number];

/** The parts of the stretches that lie in a piece of the text, counted from that piece's start. */
export function stretchesIn(stretches: Stretch[], start: number, length: number): Stretch[] {
  return stretches
    .filter(([from, to]) => from < start + length && to > start)
    .map(([from, to]) => [Math.max(0, from - start), Math.min(length, to - start)]);
}

interface MarkedProps {
  text: string;
  /** In order. */
  matches: Stretch[];
  className?: string;
}

/** A text with some stretches of it marked. */
export function Marked({ text, matches, className = "bg-mark" }: MarkedProps): ReactNode {
  return (
    <>
      {matches.map(([start, end], index) => (
        <Fragment key={start}>
          {text.slice(matches[index - 1]?.[1] ?? 0, start)}
          <mark className={`text-ink ${className}`}>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(matches.at(-1)?.[1] ?? 0)}
    </>
  );
}

interface TokensProps {
  tokens: Token[];
  /** Counted from the line's start. One may cross several tokens. */
  marks?: Stretch[];
  markClass?: string;
}

/** One highlighted line. */
export function Tokens({ tokens, marks = [], markClass }: TokensProps): ReactNode {
  let end = 0;
  return tokens.map(({ text, className }, index) => {
    const own = stretchesIn(marks, end, text.length);
    end += text.length;
    const shown = own.length > 0 ? <Marked text={text} matches={own} className={markClass} /> : text;
    return className ? (
      <span key={index} className={className}>
        {shown}
      </span>
    ) : (
      <Fragment key={index}>{shown}</Fragment>
    );
  });
}
