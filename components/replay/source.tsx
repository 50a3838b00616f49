// How the replay gets the texts that it shows only on demand. The page supplies them.

import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import type { Comparison } from "@/core/context/changes";
import type { Station } from "@/core/deciders/way";
import type { RoundDetail, TurnDetail } from "@/core/inspect/detail";
import type { RawRecord } from "@/core/inspect/raw";
import type { HooksView, SawView } from "@/core/inspect/views";
import { errorMessage } from "@/core/text";
import type { Candidates } from "@/core/why/candidates";
import { Placeholder } from "../ui/placeholder";

export interface Views {
  detail: RoundDetail;
  context: SawView;
  changes: Comparison & Pick<SawView, "tokensPerChar">;
  ways: Station[][];
  hooks: HooksView;
  candidates: Candidates & { missing?: string };
  raw: RawRecord[];
  turn: TurnDetail;
}

export type ReplaySource = <View extends keyof Views>(
  view: View,
  id: string,
  about: string | undefined,
  signal: AbortSignal,
) => Promise<Views[View]>;

export const SourceContext = createContext<ReplaySource | undefined>(undefined);

interface LoadedProps<View extends keyof Views, Subject> {
  view: View;
  /** The round or turn. A new object means that it has changed, and it is loaded again. */
  of: Subject;
  /** The round to compare with, or the call to explain. */
  about?: string;
  className?: string;
  children(data: Views[View], subject: Subject): ReactNode;
}

/** What was shown stays until the next thing has loaded, so that stepping does not flicker. */
export function Loaded<View extends keyof Views, Subject extends { id: string }>({
  view,
  of,
  about,
  className = "min-h-0 flex-1 space-y-3 overflow-y-auto p-4",
  children,
}: LoadedProps<View, Subject>): ReactNode {
  const source = useContext(SourceContext);
  const [result, setResult] = useState<{ subject: Subject; data: Views[View] } | { error: string }>();
  useEffect(() => {
    const request = new AbortController();
    source?.(view, of.id, about, request.signal).then(
      (data) => request.signal.aborted || setResult({ subject: of, data }),
      (error) => request.signal.aborted || setResult({ error: errorMessage(error) }),
    );
    return () => request.abort();
  }, [source, view, of, about]);
  if (!result) return null;
  if ("error" in result) return <Placeholder title="This could not be loaded">{result.error}</Placeholder>;
  const isStale = result.subject.id !== of.id;
  return (
    <div
      key={result.subject.id}
      aria-busy={isStale}
      className={`${className} transition-opacity delay-150 ${isStale ? "opacity-40" : ""}`}
    >
      {children(result.data, result.subject)}
    </div>
  );
}
