import { useCallback, useEffect, useState } from "react";
import type { FindingsState } from "@/components/sessions/top-findings";
import { errorMessage } from "@/core/util/text";
import type { TopFindings } from "@/core/views/start-page/top-findings";
import { getJson } from "./get-json";
import { useFollowing } from "./live";

/** After an answer, so that an import or a live session does not keep the server scanning. */
const PAUSE_MS = 5000;

type Loaded = Omit<FindingsState, "reload"> & { project?: string };

/** So that the page does not jump each time that the user comes back to it. */
let lastLoaded: Loaded = {};

/** Loads beside the list, which does not wait for it, and again when the user comes back from an editor. */
export function useTopFindings(project: string): FindingsState {
  const [state, setState] = useState(lastLoaded);
  const [visits, setVisits] = useState(0);
  const reload = useCallback(() => setVisits((last) => last + 1), []);
  useEffect(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [reload]);
  const load = useCallback(
    async (signal: AbortSignal, since: number) => {
      try {
        const top = await getJson<TopFindings>(`/api/findings?${new URLSearchParams({ project })}`, signal);
        lastLoaded = { top, project };
        setState(lastLoaded);
      } catch (error) {
        if (!signal.aborted) setState({ problem: errorMessage(error), project });
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      return since;
    },
    [project, visits],
  );
  useFollowing(load);
  return { ...(state.project === project && state), reload };
}
