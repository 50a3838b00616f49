import type { ReactNode } from "react";
import { formatTokens, plural } from "@/core/format";
import type { RawRecord } from "@/core/inspect/raw";
import { indentJson } from "@/core/json";
import type { Round } from "@/core/vocabulary";
import { Loaded } from "../replay/source";
import { ChannelTags } from "../ui/channel-tags";
import { CopyButton } from "../ui/copy-button";
import { Fold } from "../ui/fold";
import { LongText } from "../ui/long-text";

function RecordRow({ record: { channel, title, head, text } }: { record: RawRecord }): ReactNode {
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
    <Fold head={summary}>
      {() => (
        <div className="flex items-start gap-2 border-t bg-panel px-3 py-2">
          <div className="min-w-0 flex-1 space-y-2">
            {head && <pre className="code text-faint">{head}</pre>}
            <LongText text={indentJson(text)} lines={80} />
          </div>
          <CopyButton text={text} label="Copy it as it arrived" />
        </div>
      )}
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
              <RecordRow key={index} record={record} />
            ))}
          </div>
        </>
      )}
    </Loaded>
  );
}
