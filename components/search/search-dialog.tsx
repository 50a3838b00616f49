import { CircleHelp, GitCommitHorizontal, List, type LucideIcon, Search, Sparkle, User, Wrench } from "lucide-react";
import { useRouter } from "next/navigation";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useRef, useState } from "react";
import type { SearchResult } from "@/core/analysis/why/search";
import { blamePath, sessionPath, whyPath } from "@/core/model/paths";
import { formatDate, shortTool } from "@/core/util/format";
import { baseName } from "@/core/util/text";
import { useLoading } from "../hooks/use-loading";
import { Marked } from "../text/marked";
import { Button } from "../ui/button";

export type Searcher = (text: string, signal: AbortSignal) => Promise<SearchResult[]>;

const TYPING_PAUSE_MS = 120;
const COMMIT_OR_LINE = /^[\da-f]{7,64}$|\S:\d+$/i;
const PATH = /^\S*[\\/]|\.\w{1,10}$/;
const ICONS: Record<SearchResult["kind"], LucideIcon> = { session: List, prompt: User, answer: Sparkle, call: Wrench };

interface Choice {
  href: string;
  icon: LucideIcon;
  kind: string;
  text: ReactNode;
  aside?: string;
}

function choicesFor(text: string, results: SearchResult[]): Choice[] {
  if (text.trim() === "") return [];
  const listed = new Set(results.flatMap(({ kind, session }) => (kind === "session" ? session : [])));
  const found = results.flatMap(
    ({ kind, session, step, tool, title, project, startedAt, excerpt, match }): Choice[] => {
      const isTitle = kind === "session" || excerpt === title;
      if (isTitle && kind === "prompt" && listed.has(session)) return [];
      return [
        {
          href: sessionPath(session, step),
          icon: ICONS[kind],
          kind: tool ? shortTool(tool) : kind,
          text: <Marked text={excerpt} matches={[match]} />,
          aside: isTitle ? [project && baseName(project), formatDate(startedAt)].filter(Boolean).join(" · ") : title,
        },
      ];
    },
  );
  const asked = text.trim();
  const why = { href: whyPath(text), icon: CircleHelp, kind: "why", text: `Where did “${asked}” come from?` };
  const blame = {
    href: blamePath(asked),
    icon: GitCommitHorizontal,
    kind: "blame",
    text: `Which session wrote ${asked}?`,
  };
  return [...(COMMIT_OR_LINE.test(asked) ? [blame, why] : PATH.test(asked) ? [why, blame] : [why]), ...found];
}

function Results({ search, onDone }: { search: Searcher; onDone(): void }): ReactNode {
  const router = useRouter();
  const id = useId();
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const load = useCallback(
    async (signal: AbortSignal) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      return { asked: text, results: signal.aborted || text.trim() === "" ? [] : await search(text, signal) };
    },
    [search, text],
  );
  const { value: { asked, results = [] } = {}, problem } = useLoading(load);
  const status =
    asked === text ? (results.length === 0 ? "No title, prompt, answer or call holds this text." : "") : "Searching…";
  const choices = choicesFor(text, results);
  const go = (choice: Choice | undefined): void => {
    if (!choice) return;
    onDone();
    router.push(choice.href);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && !event.nativeEvent.isComposing) go(choices[active]);
    if (!step || choices.length === 0) return;
    event.preventDefault();
    const next = (active + step + choices.length) % choices.length;
    setActive(next);
    document.getElementById(`${id}${next}`)?.scrollIntoView({ block: "nearest" });
  };
  return (
    <>
      <label className="flex items-center gap-2 px-4 py-3 text-sm">
        <Search size={15} className="text-faint" />
        <input
          // biome-ignore lint/a11y/noAutofocus: the dialog is opened to type in
          autoFocus
          role="combobox"
          aria-label="Search everything"
          aria-expanded={choices.length > 0}
          aria-controls={id}
          aria-activedescendant={choices[active] && `${id}${active}`}
          placeholder="Search prompts, answers, commands, files and commits"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
          className="flex-1 outline-none"
        />
      </label>
      <div id={id} role="listbox" aria-label="Results" className="max-h-[60dvh] overflow-y-auto border-t empty:hidden">
        {choices.map((choice, index) => (
          <Button
            key={index}
            id={`${id}${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => go(choice)}
            className="flex w-full items-start gap-2 px-4 py-1.5 text-left hover:bg-hover aria-selected:bg-selected"
          >
            <choice.icon size={13} className="mt-0.75 shrink-0 text-faint" />
            <span className="w-16 shrink-0 truncate text-faint capitalize">{choice.kind}</span>
            <span className="line-clamp-2 min-w-0 flex-1 wrap-anywhere">{choice.text}</span>
            <span className="max-w-56 truncate text-faint text-xs leading-5">{choice.aside}</span>
          </Button>
        ))}
      </div>
      <div className="flex items-center gap-1.5 border-t bg-panel px-4 py-2 text-faint text-xs">
        <output className={`mr-auto ${problem ? "text-bad" : ""}`}>
          {problem ?? (text.trim() === "" ? "Any text, in all sessions. Case and spacing do not count." : status)}
        </output>
        <kbd className="key">↑</kbd>
        <kbd className="key">↓</kbd> move <kbd className="key ml-2">Enter</kbd> open <kbd className="key ml-2">Esc</kbd>{" "}
        close
      </div>
    </>
  );
}

/** The search over all sessions, and the button that opens it. */
export function SearchDialog({ search }: { search: Searcher }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const onKey = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);
  useEffect(() => (isOpen ? dialog.current?.showModal() : dialog.current?.close()), [isOpen]);
  return (
    <>
      <Button onClick={() => setOpen(true)} className="control ml-auto h-6.5 text-xs">
        <Search size={12} /> Search <kbd className="font-sans text-faint max-sm:hidden">Ctrl K</kbd>
      </Button>
      <dialog
        ref={dialog}
        closedby="any"
        aria-label="Search"
        onClose={() => setOpen(false)}
        className="mx-auto mt-[12dvh] w-[min(48rem,92vw)] rounded-xl border bg-page text-ink shadow-2xl backdrop:bg-black/30"
      >
        {isOpen && <Results search={search} onDone={() => setOpen(false)} />}
      </dialog>
    </>
  );
}
