"use client";

// The browser's own EventSource cannot send the header that holds the key. This one goes through fetch.
import { EventSource } from "eventsource";
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, useContext, useEffect, useRef, useState } from "react";
import { type AlertActions, AlertActionsContext } from "@/components/alerts/actions";
import { AppBar } from "@/components/app-bar";
import { BacklogNote } from "@/components/backlog-note";
import { AskProveContext } from "@/components/prove/asking";
import type { Searcher } from "@/components/search/search-dialog";
import { SelectionOffer } from "@/components/search/selection-offer";
import { FailureNote, StoppedNote } from "@/components/server-notes";
import { errorMessage } from "@/core/util/text";
import type { BacklogProgress } from "@/core/views/backlog";
import { askProve } from "./ask-prove";
import { getJson, postJson } from "./get-json";
import { useNotifying, useRecentAlerts } from "./use-notifications";

const search: Searcher = (q, { limit, unfolded }, signal) => {
  const query = new URLSearchParams([["q", q], ["limit", String(limit)], ...unfolded.map((id) => ["unfolded", id])]);
  return getJson(`/api/search?${query}`, signal);
};
const learn: AlertActions["learn"] = ({ id, project }, edits, digest) =>
  postJson(`/api/lessons/${encodeURIComponent(id)}`, { ...edits, project, digest });

/** Rises whenever any session changes. */
const Revision = createContext(0);
const IsReading = createContext(false);

/**
 * Loads whenever there is something newer than `initial`. `load` gets the revision that it last returned.
 * No request is given up for a newer revision, since during an import those come faster than the answers.
 */
export function useFollowing(load: (signal: AbortSignal, since: number) => Promise<number>, initial = 0): void {
  const latest = useContext(Revision);
  const wake = useRef<(latest: number) => void>(undefined);
  const [start] = useState(initial);
  useEffect(() => {
    const request = new AbortController();
    let [since, asked, wanted, isBusy] = [start, start || -1, 0, false];
    wake.current = async (revision) => {
      wanted = revision;
      if (isBusy) return;
      isBusy = true;
      while (asked < wanted && !request.signal.aborted) {
        asked = wanted;
        // The next revision asks again, and the bar already shows when the server is gone.
        since = await load(request.signal, since).catch(() => since);
      }
      isBusy = false;
    };
    return () => request.abort();
  }, [load, start]);
  // A new `load` is woken too.
  useEffect(() => void wake.current?.(latest), [latest, load]);
}

const DIALOG_CHECK_MS = 250;

/** News can remove the row that a dialog belongs to, and with it what the user has typed. So it waits for the dialog. */
function useHeldByDialogs(latest: number): number {
  const [shown, setShown] = useState(latest);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const show = (): void => {
      if (document.querySelector("dialog[open]")) timer = setTimeout(show, DIALOG_CHECK_MS);
      else setShown(latest);
    };
    show();
    return () => clearTimeout(timer);
  }, [latest]);
  return shown;
}

interface LiveFrameProps {
  initialRevision: number;
  initialBacklog: BacklogProgress | null;
  children: ReactNode;
}

const NOTIFIER = "reins_notifier";

/** A browser allows only six connections to a server. So a hidden tab lets go of its stream, unless it is the one that notifies. */
export function LiveFrame({ initialRevision, initialBacklog, children }: LiveFrameProps): ReactNode {
  const [revision, setRevision] = useState(initialRevision);
  const [isConnected, setConnected] = useState(true);
  const [backlog, setBacklog] = useState(initialBacklog);
  const [failure, setFailure] = useState<string>();
  const [isNotifying, toggle] = useNotifying();
  // These buttons have no dialog in which to say what went wrong.
  const attempt = (action: Promise<unknown>, lead = ""): Promise<void> =>
    action.then(
      () => setFailure(undefined),
      (error) => setFailure(lead + errorMessage(error)),
    );
  const silence: AlertActions["silence"] = (name, isSilenced) =>
    attempt(postJson("/api/alerts", { name, isSilenced }), "Nothing was changed. ");
  const toggleNotifying = (): Promise<void> => attempt(toggle());
  const shown = useHeldByDialogs(revision);
  const recentAlerts = useRecentAlerts(revision, isNotifying);
  useEffect(() => {
    const listenUntil = (signal: AbortSignal): Promise<void> => {
      const events = new EventSource("/api/events");
      events.onerror = () => setConnected(false);
      events.addEventListener("backlog", ({ data }) => setBacklog(JSON.parse(data)));
      events.onmessage = ({ data }) => {
        setConnected(true);
        setRevision(Number(data));
      };
      return new Promise((resolve) => signal.addEventListener("abort", () => resolve(events.close())));
    };
    let listening: AbortController | undefined;
    const listenIfVisible = (): void => {
      listening?.abort();
      listening = new AbortController();
      const { signal } = listening;
      if (!document.hidden) void listenUntil(signal);
      else if (isNotifying)
        navigator.locks
          .request(NOTIFIER, { signal }, () => signal.aborted || listenUntil(signal))
          .catch(() => undefined);
    };
    listenIfVisible();
    document.addEventListener("visibilitychange", listenIfVisible);
    return () => {
      document.removeEventListener("visibilitychange", listenIfVisible);
      listening?.abort();
    };
  }, [isNotifying]);
  return (
    <Revision value={shown}>
      <AppBar isConnected={isConnected} search={search} recentAlerts={recentAlerts.length} />
      {backlog && <BacklogNote {...backlog} />}
      {!isConnected && <StoppedNote />}
      {failure && <FailureNote reason={failure} onClose={() => setFailure(undefined)} />}
      <SelectionOffer />
      <AlertActionsContext value={{ silence, learn, isNotifying, toggleNotifying }}>
        <AskProveContext value={askProve}>
          <IsReading value={backlog !== null}>{children}</IsReading>
        </AskProveContext>
      </AlertActionsContext>
    </Revision>
  );
}

/** Renders the page again on the server whenever there is something newer than it shows. */
export function RefreshAfter({ revision, children }: { revision: number; children: ReactNode }): ReactNode {
  const router = useRouter();
  const latest = useContext(Revision);
  useEffect(() => {
    if (latest > revision) router.refresh();
  }, [latest, revision, router]);
  return children;
}

/** For a page that takes too long to render at every change. It is rendered again when the backlog ends. */
export function RefreshOnceRead({ isPartial, children }: { isPartial: boolean; children: ReactNode }): ReactNode {
  const router = useRouter();
  const isReading = useContext(IsReading);
  useEffect(() => {
    if (isPartial && !isReading) router.refresh();
  }, [isPartial, isReading, router]);
  return children;
}
