import { Fragment, type ReactNode } from "react";

/** A text with some stretches of it highlighted. They are in order. */
export function Marked({ text, matches }: { text: string; matches: [number, number][] }): ReactNode {
  return (
    <>
      {matches.map(([start, end], index) => (
        <Fragment key={start}>
          {text.slice(matches[index - 1]?.[1] ?? 0, start)}
          <mark className="rounded-xs bg-mark text-ink">{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(matches.at(-1)?.[1] ?? 0)}
    </>
  );
}
