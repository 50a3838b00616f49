"use client";

import { type ReactNode, startTransition, useCallback, useMemo, useRef, useState } from "react";
import { useLoading } from "@/components/hooks/use-loading";
import { DeletedSession, DeleteSession } from "@/components/replay/delete-session";
import { SessionLinks } from "@/components/replay/session-links";
import { type ReplaySource, SourceContext, type Views } from "@/components/replay/source";
import { ReplayScreen } from "@/components/replay-screen";
import { type AskShare, ShareSession } from "@/components/share/share-dialog";
import { Failed, Loading } from "@/components/ui/placeholder";
import type { Breach } from "@/core/model/rules";
import type { Session } from "@/core/model/session";
import { withBreaches, withCorrections } from "@/core/model/timeline";
import { SHARE_ROUTE } from "@/core/sharing/files/vocabulary";
import { errorMessage } from "@/core/util/text";
import { applyUpdate, type SessionUpdate } from "@/core/views/session-update";
import { getJson, request } from "../../get-json";
import { useFollowing } from "../../live";

/** A live step is replaced when a later record tells its id. The page hears of that within this time. */
const REPLACED_MS = 2000;
/** The server answers one request at a time, and the selected step's should come first. */
const JUDGE_AFTER_MS = 200;
/** About ten times what judging takes for each round. */
const REST_MS_PER_ROUND = 10;

function sourceAt(api: string): ReplaySource {
  return async <View extends keyof Views>(view: View, id: string, about: string | undefined, signal: AbortSignal) => {
    const name = encodeURIComponent(id);
    const path = view === "outcome" ? view : view === "turn" ? `turns/${name}` : `rounds/${name}/${view}`;
    const query = new URLSearchParams({ orNull: "", ...(about && { about }) });
    const found = await getJson<Views[View] | null>(`${api}/${path}?${query}`, signal);
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, REPLACED_MS));
    throw new Error("This step is no longer on record.");
  };
}

/** The list is loaded afresh, so that the browser keeps no page that shows the session. */
async function deleteSession(api: string): Promise<void> {
  await request(api, { method: "DELETE" });
  location.replace("/");
}

const askShare: AskShare = (asked, signal) =>
  request(SHARE_ROUTE, { method: "POST", body: JSON.stringify(asked), signal });

interface Shown {
  session: Session;
  revision: number;
}

function updated(shown: Shown | undefined, update: SessionUpdate): Shown {
  return { session: applyUpdate(shown?.session.rounds ?? [], update), revision: update.revision };
}

/** Judging a long session takes a while, so a live one is judged again only after a turn's end and a rest. */
function useJudged(api: string, session: Session | undefined): Session | undefined {
  const lastEnd = session && (session.rounds.findLast(({ end }) => end)?.id ?? "");
  const rounds = useRef(0);
  const restedAt = useRef(0);
  rounds.current = session?.rounds.length ?? 0;
  const load = useCallback(
    async (signal: AbortSignal) => {
      if (lastEnd === undefined) return undefined;
      await new Promise((resolve) => setTimeout(resolve, Math.max(JUDGE_AFTER_MS, restedAt.current - Date.now())));
      signal.throwIfAborted();
      restedAt.current = Date.now() + rounds.current * REST_MS_PER_ROUND;
      return Promise.all([
        getJson<Breach[]>(`${api}/breaches`, signal),
        getJson<number[]>(`${api}/corrections`, signal),
      ]);
    },
    [api, lastEnd],
  );
  const [breaches, corrections] = useLoading(load).value ?? [];
  return useMemo(
    () => session && withCorrections(withBreaches(session, breaches), corrections),
    [session, breaches, corrections],
  );
}

export function LiveReplay({ api, initial }: { api: string; initial?: SessionUpdate }): ReactNode {
  const source = useMemo(() => sourceAt(api), [api]);
  const [shown, setShown] = useState(() => initial && updated(undefined, initial));
  const [problem, setProblem] = useState<string>();
  const [isGone, setGone] = useState(false);
  const loadUpdate = useCallback(
    async (signal: AbortSignal, since: number) => {
      const update = await getJson<SessionUpdate | "gone" | null>(`${api}?since=${since}`, signal).catch((error) => {
        if (!signal.aborted) setProblem(errorMessage(error));
        throw error;
      });
      setGone(update === "gone");
      if (update === "gone") return since;
      if (update) startTransition(() => setShown((known) => updated(known, update)));
      return update?.revision ?? since;
    },
    [api],
  );
  useFollowing(loadUpdate, initial?.revision);
  const session = useJudged(api, shown?.session);
  if (isGone) return <DeletedSession />;
  if (!session && problem)
    return <Failed isPage title="The session could not be loaded" reason={problem} onRetry={() => location.reload()} />;
  if (!session) return <Loading className="max-w-3xl p-4 pt-5" />;
  return (
    <SourceContext value={source}>
      <ReplayScreen
        session={session}
        links={<SessionLinks session={session} />}
        actions={
          <>
            <ShareSession session={session} ask={askShare} />
            <DeleteSession title={session.title} onDelete={() => deleteSession(api)} />
          </>
        }
      />
    </SourceContext>
  );
}
