import { Fragment, type ReactNode } from "react";

export type Stretch = [start: number, end: number];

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
