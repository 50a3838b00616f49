import { Fragment, type ReactNode, useMemo } from "react";
import stripAnsi from "strip-ansi";
import { Copyable } from "../ui/copy-button";
import { useUnfolding } from "../ui/unfolding";
import { highlight } from "./highlight";
import { Tokens } from "./marked";

export function linesOf(text: string): { text: string }[] {
  return stripAnsi(text)
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => ({ text: line }));
}

interface LongTextProps {
  text: string;
  lines?: number;
  language?: string;
  /** What a copy gives, where that is not the text as shown. */
  original?: string;
  isProse?: boolean;
}

/** Recorded text, cut to its first lines until asked for the rest. */
export function LongText({ text, lines = 14, language, original, isProse }: LongTextProps): ReactNode {
  const all = useMemo(() => linesOf(text), [text]);
  const [shown, buttons] = useUnfolding(all, lines);
  const content = useMemo(() => {
    const texts = shown.map((line) => line.text);
    if (!language) return texts.join("\n");
    return highlight(texts, language).map((tokens, index) => (
      <Fragment key={index}>
        {index > 0 && "\n"}
        <Tokens tokens={tokens} />
      </Fragment>
    ));
  }, [shown, language]);
  return (
    <Copyable text={() => original ?? stripAnsi(text)}>
      <pre className={isProse ? "whitespace-pre-wrap font-sans leading-relaxed wrap-anywhere" : "code"}>{content}</pre>
      {buttons}
    </Copyable>
  );
}
