import { Fragment, type ReactNode } from "react";
import type { Token } from "./highlight";
import { Marked, type Stretch } from "./marked";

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
    const start = end;
    end += text.length;
    const own = marks
      .filter(([from, to]) => from < end && to > start)
      .map(([from, to]): Stretch => [Math.max(0, from - start), Math.min(text.length, to - start)]);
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
