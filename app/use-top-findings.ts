import { useCallback, useEffect, useState } from "react";
import type { FindingsState } from "@/components/sessions/top-findings";
import { errorMessage } from "@/core/util/text";
import type { TopFindings } from "@/core/views/start-page/top-findings";
import { getJson } from "./get-json";
import { useFollowing } from "./live";

/** After an answer, so that an import or a live session does not keep the server scanning. */
const PAUSE_MS = 5000;

/** Loads beside the list, which does not wait for it, and again when the user comes back from an editor. */
export function useTopFindings(project: string): FindingsState {
  const [state, setState] = useState<Omit<FindingsState, "reload"> & { project?: string }>({});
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
        setState({ top, project });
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
