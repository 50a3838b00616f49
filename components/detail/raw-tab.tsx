import { type ReactNode, useMemo } from "react";
import type { Round } from "@/core/model/rounds";
import { formatTokens, plural } from "@/core/util/format";
import { indentJson } from "@/core/util/json";
import type { RawRecord } from "@/core/views/round/raw";
import { Loaded } from "../replay/source";
import { languageOfOutput } from "../text/languages";
import { LongText } from "../text/long-text";
import { ChannelTags } from "../ui/channel-tags";
import { Fold } from "../ui/fold";

/** More than these are easier to choose from as a list. */
const FEW_RECORDS = 2;

function RecordText({ head, text }: Pick<RawRecord, "head" | "text">): ReactNode {
  const indented = useMemo(() => indentJson(text), [text]);
  return (
    <div className="divide-y border-t bg-panel *:px-3 *:py-2">
      {head && (
        <div className="text-faint">
          <LongText text={head} lines={3} />
        </div>
      )}
      <div>
        <LongText text={indented} original={text} lines={80} language={languageOfOutput(indented)} />
      </div>
    </div>
  );
}

function RecordRow({ record, startsOpen }: { record: RawRecord; startsOpen: boolean }): ReactNode {
  const { channel, title, head, text } = record;
  const summary = (
    <>
      <span className="w-19 shrink-0">
        <ChannelTags channels={[channel]} />
      </span>
      <span className="min-w-0 flex-1 truncate font-mono text-xs">{title}</span>
      <span className="shrink-0 text-faint text-xs tabular-nums">{formatTokens(text.length)} characters</span>
    </>
  );
  return (
    <Fold head={summary} startsOpen={startsOpen}>
      {() => <RecordText head={head} text={text} />}
    </Fold>
  );
}

export function RawTab({ round }: { round: Round }): ReactNode {
  return (
    <Loaded view="raw" of={round}>
      {(records, shown) => (
        <>
          <p className="text-soft">
            {plural(records.length, "record")} behind <code className="code">{shown.id}</code>. JSON is indented here; a
            copy is exact.
          </p>
          <div className="divide-y overflow-hidden rounded-lg border">
            {records.map((record, index) => (
              <RecordRow key={index} record={record} startsOpen={records.length <= FEW_RECORDS} />
            ))}
          </div>
        </>
      )}
    </Loaded>
  );
}
