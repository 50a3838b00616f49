// What a tool gave back, shown as what it is.

import { type ReactNode, useMemo } from "react";
import { type Action, valueText } from "@/core/model/actions";
import type { ToolCall } from "@/core/model/calls";
import type { CallDetail } from "@/core/session/details";
import { indentJson, isObject, parseJson } from "@/core/util/json";
import { type CodeLine, CodeLines } from "../text/code-lines";
import { languageOf, languageOfOutput } from "../text/languages";
import { LongText, linesOf } from "../text/long-text";
import { Markdown } from "../text/markdown";
import { Fold } from "../ui/fold";
import { Images } from "../ui/images";
import { Fields } from "./action-view";

const FIRST_LINES = 14;
const MAX_PARSED_CHARS = 1_000_000;
const MAX_FIELDS = 20;

const NUMBERED = /^ *(\d+)(?:→|\t|: |:$|$)/;
/** A tool may say which file it is before the first line. */
const MAX_HEADING_LINES = 4;

/** A file as a tool printed it, with its line numbers moved to the margin. Undefined where it has none. */
function listingOf(output: string): CodeLine[] | undefined {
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

export function FileText({ text, path }: { text: string; path: string }): ReactNode {
  const lines = useMemo(() => listingOf(text), [text]);
  if (!lines) return <LongText text={text} language={languageOf(path)} />;
  const code = (): string => lines.flatMap((line) => (line.isAside ? [] : line.text)).join("\n");
  return (
    <div className="-mx-3 -my-2 text-ink">
      <CodeLines lines={lines} language={languageOf(path)} count={FIRST_LINES} copy={{ label: "Copy", text: code }} />
    </div>
  );
}

/** An object that wraps lines of text is shown field by field, as JSON would show them escaped. */
function DataText({ text }: { text: string }): ReactNode {
  const shown = useMemo(() => {
    if (text.length > MAX_PARSED_CHARS) return text;
    const data = parseJson(text);
    const fields = isObject(data) ? Object.entries(data) : [];
    const hasLines = fields.some(([, value]) => typeof value === "string" && value.includes("\n"));
    if (!hasLines || fields.length > MAX_FIELDS) return indentJson(text);
    return fields.map(([name, value]) => ({ name, value: valueText(value) }));
  }, [text]);
  if (typeof shown === "string") return <LongText text={shown} original={text} language="json" />;
  return <Fields fields={shown} />;
}

function Output({ text, action, succeeded }: { text: string; action?: Action; succeeded: boolean }): ReactNode {
  if (text.trim() === "") return <p className="text-faint text-xs">No output</p>;
  if (succeeded && action?.kind === "delegate") return <Markdown text={text} lines={30} />;
  if (succeeded && action?.kind === "read") return <FileText text={text} path={action.path} />;
  const command = action?.kind === "shell" ? action.command : undefined;
  const language = languageOfOutput(text, succeeded ? command : undefined);
  if (language === "json" && command === undefined) return <DataText text={text} />;
  // The change says it all, and the result only confirms it.
  const isReceipt = succeeded && (action?.kind === "edit" || action?.kind === "write" || action?.kind === "checklist");
  return <LongText text={text} lines={isReceipt ? 1 : FIRST_LINES} language={language} />;
}

export function CallResult({ call, detail }: { call: ToolCall; detail: CallDetail }): ReactNode {
  const { action, result, images, resultAsSent, fullOutput } = detail;
  // The result of a call that a person refused only passes on their words, which the card shows as theirs.
  if (result === undefined || (call.outcome === "denied" && call.decision.said)) return null;
  const succeeded = call.outcome === "ran" && !call.failed;
  const isOnlyImages = images && /^(\[image\]\s*)*$/.test(result);
  const tone = call.outcome === "denied" ? "bg-bad/5" : succeeded ? "text-soft" : "bg-warn/5";
  return (
    <>
      <div className={`flex flex-col gap-2 px-3 py-2 ${tone}`}>
        {!resultAsSent && (
          <p className="text-faint text-xs">The tool's own output. The model may have been given other text.</p>
        )}
        {!isOnlyImages && <Output text={result} action={action} succeeded={succeeded} />}
        <Images urls={images} />
      </div>
      {fullOutput !== undefined && (
        <Fold head={<span className="text-soft text-xs">The whole output, which the model did not see</span>}>
          {() => (
            <div className="px-3 pb-2">
              <LongText text={fullOutput} lines={40} />
            </div>
          )}
        </Fold>
      )}
    </>
  );
}
