// How the replay gets the texts that it shows only on demand. The page supplies them.

import { createContext, type ReactNode, useCallback, useContext, useRef } from "react";
import type { Candidates } from "@/core/analysis/why/candidates";
import type { SessionOutcome } from "@/core/model/outcome";
import type { Comparison } from "@/core/session/context/changes";
import type { Station } from "@/core/session/deciders/way";
import type { RoundDetail, TurnDetail } from "@/core/session/details";
import type { RawRecord } from "@/core/views/round/raw";
import type { SawView } from "@/core/views/round/saw";
import type { HooksView } from "@/core/views/round/views";
import { useLoading } from "../hooks/use-loading";
import { Failed, Loading } from "../ui/placeholder";

export interface Views {
  detail: RoundDetail;
  context: SawView;
  changes: Comparison & Pick<SawView, "tokensPerChar">;
  ways: Station[][];
  hooks: HooksView;
  candidates: Candidates & { missing?: string };
  raw: RawRecord[];
  turn: TurnDetail;
  outcome: SessionOutcome;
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
  /** The round, turn or session. A new object means that it has changed, and it is loaded again. */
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
  const load = useCallback(
    async (signal: AbortSignal) => source && { subject: of, data: await source(view, of.id, about, signal) },
    [source, view, of, about],
  );
  const { value: result, problem, retry } = useLoading(load);
  // Each step gets a new element, which takes over the focus.
  const hadFocus = useRef(false);
  const keepFocus = useCallback((element: HTMLDivElement) => {
    if (hadFocus.current && document.activeElement === document.body) element.focus({ preventScroll: true });
    return (): void => {
      hadFocus.current = element.contains(document.activeElement);
    };
  }, []);
  if (problem) return <Failed title="This could not be loaded" reason={problem} onRetry={retry} />;
  if (!result) return <Loading />;
  const isStale = result.subject.id !== of.id;
  return (
    <div
      key={result.subject.id}
      ref={keepFocus}
      aria-busy={isStale}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do too
      tabIndex={0}
      className={`${className} transition-opacity delay-150 ${isStale ? "opacity-40" : ""}`}
    >
      {children(result.data, result.subject)}
    </div>
  );
}
