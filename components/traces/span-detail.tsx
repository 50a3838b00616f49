import { type ReactNode, useCallback } from "react";
import { valueText } from "@/core/model/actions";
import type { TelemetryRecord } from "@/core/model/evidence";
import { formatDate } from "@/core/util/format";
import { indentJson, type JsonObject } from "@/core/util/json";
import { useLoading } from "../hooks/use-loading";
import { languageOfOutput } from "../text/languages";
import { LongText } from "../text/long-text";
import { Failed, Loading } from "../ui/placeholder";
import { Section } from "../ui/section";

export type SpanSource = (place: string, signal: AbortSignal) => Promise<TelemetryRecord>;

function Fields({ title, fields }: { title: string; fields: JsonObject }): ReactNode {
  const entries = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : { name, text: indentJson(valueText(value)) },
  );
  return (
    <Section title={title}>
      <div className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-4 divide-y divide-line/60 empty:hidden">
        {entries.map(({ name, text }) => (
          <div key={name} className="col-span-2 grid grid-cols-subgrid px-3 py-1">
            <span className="code text-soft">{name}</span>
            <LongText text={text} lines={6} language={languageOfOutput(text)} />
          </div>
        ))}
      </div>
      {entries.length === 0 && <p className="px-3 py-1 text-faint">None</p>}
    </Section>
  );
}

/** What was shown stays until the next span has loaded. */
export function SpanDetail({ place, source }: { place: string; source: SpanSource }): ReactNode {
  const load = useCallback((signal: AbortSignal) => source(place, signal), [place, source]);
  const { value: span, problem, retry } = useLoading(load);
  if (problem) return <Failed title="The span could not be loaded" reason={problem} onRetry={retry} />;
  if (!span) return <Loading />;
  const { name, error, service, at, traceId, spanId, attributes, events } = span;
  return (
    <div key={spanId} className="space-y-2 p-4">
      <h2 className="font-medium text-sm wrap-anywhere">{name}</h2>
      {error && <p className="text-bad wrap-anywhere">{error}</p>}
      <Fields title="Span" fields={{ service, started: formatDate(at), trace: traceId, span: spanId }} />
      <Fields title="Attributes" fields={attributes} />
      {events.map((event, index) => (
        <Fields key={index} title={`Event ${event.name}`} fields={event.attributes} />
      ))}
    </div>
  );
}
