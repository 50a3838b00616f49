import {
  AtSign,
  Download,
  EyeOff,
  Fingerprint,
  House,
  ImageOff,
  KeyRound,
  LockKeyhole,
  type LucideIcon,
  Plus,
  Share2,
  TriangleAlert,
} from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Summary } from "@/core/model/session";
import {
  countOf,
  type ExportReport,
  type Format,
  fileNameOf,
  type ShareRequest,
} from "@/core/sharing/files/vocabulary";
import type { MaskedKind } from "@/core/util/secrets/vocabulary";
import { errorMessage } from "@/core/util/text";
import { afterPause } from "../hooks/after-pause";
import { Button } from "../ui/button";
import { FormatPicker } from "./format-picker";

export type AskShare = (request: ShareRequest, signal: AbortSignal) => Promise<Response>;

interface Props {
  session: Summary;
  ask: AskShare;
}

const KEEP_FILE_MS = 60_000;
const TYPING_PAUSE_MS = 700;

const textsIn = (words: string): string[] => words.split(",").flatMap((word) => word.trim() || []);

const KINDS: Record<MaskedKind, [icon: LucideIcon, fate: string]> = {
  secret: [KeyRound, "MASKED_SECRET_1"],
  email: [AtSign, "MASKED_EMAIL_1"],
  id: [Fingerprint, "MASKED_ID_1"],
  home: [House, "/home/USER"],
  text: [EyeOff, "MASKED_TEXT_1"],
  image: [ImageOff, "left out"],
  opaque: [LockKeyhole, "left out"],
};

function MaskingReport({ masked }: { masked: NonNullable<ExportReport["masked"]> }): ReactNode {
  if (masked.length === 0) return <p className="px-3 py-2 text-soft">Nothing to mask was found.</p>;
  return (
    <ul aria-label="What will be masked" className="divide-y">
      {masked.map((one) => {
        const [Icon, fate] = KINDS[one.kind];
        return (
          <li key={one.kind} className="flex items-baseline gap-2 px-3 py-1.5">
            <Icon size={14} className="shrink-0 translate-y-0.5 text-faint" />
            <span className="shrink-0 font-medium">{countOf(one)}</span>
            <span className="min-w-0 flex-1 text-faint text-xs wrap-anywhere">{one.clues.join(", ")}</span>
            <span className="shrink-0 font-mono text-soft text-xs">{fate}</span>
          </li>
        );
      })}
    </ul>
  );
}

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
    const look = (signal: AbortSignal): Promise<void> =>
      ask({ session: id, isMasked: true, hide: textsIn(words) }, signal)
        .then((response) => response.json())
        .then(
          (found) => {
            setReport(found);
            setState(({ isWriting }) => ({ isWriting }));
          },
          (error) => {
            if (!signal.aborted) setState({ problem: errorMessage(error) });
          },
        );
    return afterPause(words ? TYPING_PAUSE_MS : 0, look);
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
        <Button onClick={() => dialog.current?.close()}>Cancel</Button>
        <Button disabled={state.isWriting} onClick={download} className="control primary">
          <Download size={14} />
          {state.isWriting ? "Writing…" : "Download"}
        </Button>
      </div>
    </dialog>
  );
}

export function ShareSession(props: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <Share2 size={14} />
        Share
      </Button>
      {isOpen && <ShareDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
