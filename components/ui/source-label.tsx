import type { ReactNode } from "react";
import { placeOf, SOURCE_NAMES } from "@/core/model/describe";
import type { Source } from "@/core/model/vocabulary";
import { shortTarget } from "@/core/util/format";
import { SourceIcon } from "./source";

const LINE_NOTES = {
  later_copy: "The line is that of a later copy of the file, which has the same text.",
  sent_text: "The file is not on record, so the line is counted in the text that was sent.",
};

/** Where a text came from: its kind, then its file and line, hook or name. */
export function SourceLabel({
  source,
  label,
  project,
}: {
  source: Source;
  label?: string;
  project: string | null;
}): ReactNode {
  const place = placeOf(source, project);
  const name = place
    ? shortTarget(null, place)
    : label?.toLowerCase() !== SOURCE_NAMES[source.kind].toLowerCase() && label;
  const title = [source.path, source.hook, source.lineIn && LINE_NOTES[source.lineIn]].filter(Boolean).join("\n");
  return (
    <span title={title || undefined} className="flex min-w-0 max-w-full items-center gap-2">
      <SourceIcon kind={source.kind} />
      <span className="shrink-0 text-soft">{SOURCE_NAMES[source.kind]}</span>{" "}
      {name && <span className="truncate font-medium">{name}</span>}
    </span>
  );
}
