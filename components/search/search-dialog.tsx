import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useRef, useState } from "react";
import { SEARCH_PAGE, type SearchReach, type SearchResults } from "@/core/analysis/why/search";
import { useLoading } from "../hooks/use-loading";
import { Button } from "../ui/button";
import { type Choice, groupsFor } from "./choices";

export type Searcher = (text: string, reach: SearchReach, signal: AbortSignal) => Promise<SearchResults>;

const TYPING_PAUSE_MS = 120;
const AT_FIRST: SearchReach = { limit: SEARCH_PAGE, unfolded: [] };

function ChoiceCells({ choice: { to, icon: Icon, kind, text, aside, level } }: { choice: Choice }): ReactNode {
  const look = level === "head" ? "truncate font-medium" : "line-clamp-2 wrap-anywhere";
  return (
    <>
      <Icon size={13} className={`mt-0.75 shrink-0 text-faint ${level === "hit" ? "ml-5" : ""}`} />
      {kind && <span className="w-18 shrink-0 truncate text-faint capitalize">{kind}</span>}
      <span className={`min-w-0 flex-1 ${look} ${typeof to === "string" ? "" : "text-accent"}`}>{text}</span>
      {aside && <span className="max-w-2/5 truncate text-faint text-xs leading-5">{aside}</span>}
    </>
  );
}

function statusOf(results: SearchResults | undefined): string {
  if (!results) return "Searching…";
  const { asked, others, instructions, hasMoreSessions, isPartial } = results;
  const count = asked.length + others.length;
  if (isPartial) return "Only the sessions read so far were searched.";
  if (count + instructions.length === 0) return "No title, prompt, instruction, answer or call holds this text.";
  return hasMoreSessions ? `These are the first ${count} sessions. There are more.` : "";
}

function Results({ search, onDone }: { search: Searcher; onDone(): void }): ReactNode {
  const router = useRouter();
  const id = useId();
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [reach, setReach] = useState(AT_FIRST);
  const [active, setActive] = useState(0);
  const load = useCallback(
    async (signal: AbortSignal) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      const isIdle = signal.aborted || text.trim() === "";
      return { asked: text, reached: reach, results: isIdle ? undefined : await search(text, reach, signal) };
    },
    [search, text, reach],
  );
  const { value: { asked, reached, results } = {}, problem } = useLoading(load);
  const status = statusOf(asked === text && reached === reach ? results : undefined);
  const groups = groupsFor(text.trim(), reach, results);
  const choices = groups.flatMap((group) => group.choices);
  const places = new Map(choices.map((choice, index) => [choice, index]));
  const go = (choice: Choice | undefined): void => {
    if (!choice) return;
    if (typeof choice.to === "string") {
      onDone();
      router.push(choice.to);
    } else {
      setReach(choice.to);
      setActive(places.get(choice) ?? 0);
      box.current?.focus();
    }
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") go(choices[active]);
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
          ref={box}
          role="combobox"
          aria-label="Search everything"
          aria-expanded={choices.length > 0}
          aria-controls={id}
          aria-activedescendant={choices[active] && `${id}${active}`}
          placeholder="Search prompts, instructions, answers, commands, files and commits"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setReach(AT_FIRST);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
          className="flex-1 outline-none"
        />
      </label>
      <div id={id} role="listbox" aria-label="Results" className="max-h-[60dvh] overflow-y-auto border-t empty:hidden">
        {groups.map((group, position) => (
          <fieldset key={position} aria-label={group.name} className="min-w-0 border-line/60 py-1 not-first:border-t">
            {group.choices.map((choice) => (
              <Button
                key={places.get(choice)}
                id={`${id}${places.get(choice)}`}
                role="option"
                tabIndex={-1}
                aria-selected={choice === choices[active]}
                onClick={() => go(choice)}
                className="flex w-full items-start gap-2 px-4 py-1 text-left hover:bg-hover aria-selected:bg-selected"
              >
                <ChoiceCells choice={choice} />
              </Button>
            ))}
          </fieldset>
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
