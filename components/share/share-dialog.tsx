import { Download, Plus, Share2, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Summary } from "@/core/model/vocabulary";
import { type ExportReport, type Format, fileNameOf, type ShareRequest } from "@/core/sharing/files/vocabulary";
import { errorMessage } from "@/core/util/text";
import { FormatPicker } from "./format-picker";
import { MaskingReport } from "./masking-report";

export type AskShare = (request: ShareRequest, signal: AbortSignal) => Promise<Response>;

interface Props {
  session: Summary;
  ask: AskShare;
}

const KEEP_FILE_MS = 60_000;
const TYPING_PAUSE_MS = 700;

const textsIn = (words: string): string[] => words.split(",").flatMap((word) => word.trim() || []);

function save(file: Blob, download: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}

function ShareDialog({ session: { id, channels }, ask, onClose }: Props & { onClose(): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [wanted] = useState(() => new AbortController());
  const [format, setFormat] = useState<Format>("html");
  const [isMasked, setMasked] = useState(true);
  const [words, setWords] = useState("");
  const [report, setReport] = useState<ExportReport>();
  const [state, setState] = useState<{ isWriting?: boolean; problem?: string }>({});
  useEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    const search = new AbortController();
    const look = (): Promise<void> =>
      ask({ session: id, isMasked: true, hide: textsIn(words) }, search.signal)
        .then((response) => response.json())
        .then(
          (found) => {
            setReport(found);
            setState(({ isWriting }) => ({ isWriting }));
          },
          (error) => {
            if (!search.signal.aborted) setState({ problem: errorMessage(error) });
          },
        );
    const timer = setTimeout(look, words ? TYPING_PAUSE_MS : 0);
    return () => {
      clearTimeout(timer);
      search.abort();
    };
  }, [ask, id, words]);
  const download = async (): Promise<void> => {
    setState({ isWriting: true });
    try {
      const response = await ask({ session: id, format, isMasked, hide: textsIn(words) }, wanted.signal);
      save(await response.blob(), fileNameOf(id, format));
      dialog.current?.close();
    } catch (error) {
      setState({ problem: errorMessage(error) });
    }
  };
  const close = (): void => {
    wanted.abort();
    onClose();
  };
  return (
    <dialog ref={dialog} onClose={close} aria-label="Share this session" className="dialog w-[40rem]">
      <h2 className="font-semibold text-sm">Share this session</h2>
      <FormatPicker format={format} hasTraffic={channels.includes("wire")} onPick={setFormat} />
      <div className="overflow-hidden rounded-lg border">
        <label className="flex cursor-pointer items-center gap-2 border-b bg-panel px-3 py-2 font-medium">
          <input
            type="checkbox"
            checked={isMasked}
            onChange={({ target }) => setMasked(target.checked)}
            className="accent-accent"
          />
          Mask secrets and personal details
        </label>
        {!isMasked ? (
          <p className="flex items-center gap-2 bg-warn/5 px-3 py-2 text-warn">
            <TriangleAlert size={14} className="shrink-0" />
            The file will hold every key, address and image that the agent saw.
          </p>
        ) : report?.masked ? (
          <MaskingReport masked={report.masked} />
        ) : (
          <p className="px-3 py-2 text-faint">
            {state.problem ? "The session was not searched." : "Looking through the session…"}
          </p>
        )}
        {isMasked && (
          <label className="flex items-center gap-2 border-t px-3 py-1.5">
            <Plus size={14} className="shrink-0 text-faint" />
            <span className="shrink-0 font-medium">Also mask</span>
            <input
              value={words}
              onChange={({ target }) => setWords(target.value)}
              placeholder="Names, hosts or customers, with commas between"
              spellCheck={false}
              className="control min-w-0 flex-1"
            />
          </label>
        )}
      </div>
      <p className="text-soft text-xs">
        Masking goes by patterns, and can miss things. The file holds your prompts, and the code and instructions that
        the agent read: look through it before you pass it on.
      </p>
      <div className="flex items-center gap-2 pt-1">
        <output
          className={`min-w-0 flex-1 wrap-anywhere ${state.problem ? "text-bad" : "font-mono text-faint text-xs"}`}
        >
          {state.problem ?? fileNameOf(id, format)}
        </output>
        <button type="button" className="control" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button type="button" disabled={state.isWriting} onClick={download} className="control primary">
          <Download size={14} />
          {state.isWriting ? "Writing…" : "Download"}
        </button>
      </div>
    </dialog>
  );
}

export function ShareSession(props: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="control" onClick={() => setOpen(true)}>
        <Share2 size={14} />
        Share
      </button>
      {isOpen && <ShareDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
