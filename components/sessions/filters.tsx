import { FilePen, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { NOTABLE, projectNamer, type SessionFilter, type SessionListing } from "@/core/views/session-filter";
import { useKeys } from "../hooks/use-keys";
import { Button } from "../ui/button";

interface FiltersProps {
  listing: SessionListing;
  filter: SessionFilter;
  onChange(change: SessionFilter): void;
}

const NO_FILTER = { q: "", project: "", harness: "", branch: "", file: "", notable: "", from: "", to: "" };

/** While Chinese or Japanese is being composed, these keys choose among the characters. */
function leaveForList({ key, currentTarget, nativeEvent }: KeyboardEvent<HTMLInputElement>): void {
  if (!nativeEvent.isComposing && (key === "Enter" || key === "ArrowDown")) currentTarget.blur();
}

export function Filters({ listing: { projects, harnesses, branches }, filter, onChange }: FiltersProps): ReactNode {
  const search = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => search.current?.focus() });
  const nameOf = projectNamer(projects);
  const bound = (
    name: keyof SessionFilter,
  ): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: filter[name] ?? "",
    onChange: ({ target }) => onChange({ [name]: target.value }),
  });
  return (
    <search className="flex grow flex-wrap items-center gap-2">
      <label className="control w-56 max-w-md grow focus-within:border-accent">
        <Search size={13} />
        <input
          ref={search}
          type="search"
          aria-label="Search titles and prompts"
          placeholder="Search titles and prompts"
          className="min-w-0 flex-1 text-ink outline-none"
          onKeyDown={leaveForList}
          {...bound("q")}
        />
        <kbd className="text-faint">/</kbd>
      </label>
      <select aria-label="Project" className="control max-w-36" {...bound("project")}>
        <option value="">All projects</option>
        {projects.map((path) => (
          <option key={path} value={path}>
            {nameOf(path)}
          </option>
        ))}
      </select>
      <select aria-label="Harness" className="control" {...bound("harness")}>
        <option value="">All harnesses</option>
        {harnesses.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <select aria-label="Branch" className="control max-w-32" {...bound("branch")}>
        <option value="">All branches</option>
        {[...new Set([...branches, filter.branch])].filter(Boolean).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <select aria-label="Notable" className="control max-w-36" {...bound("notable")}>
        <option value="">Any outcome</option>
        {Object.entries(NOTABLE).map(([name, label]) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </select>
      <label
        title="Part of a file's name or, with a slash, of its path"
        className="control w-36 focus-within:border-accent"
      >
        <FilePen size={13} className="shrink-0" />
        <input
          type="search"
          aria-label="File changed"
          placeholder="File changed"
          spellCheck={false}
          className="min-w-0 flex-1 text-ink outline-none"
          onKeyDown={leaveForList}
          {...bound("file")}
        />
      </label>
      <span className="flex items-center gap-2">
        <input type="date" aria-label="From" className="control" {...bound("from")} />
        <span className="text-faint">to</span>
        <input type="date" aria-label="To" className="control" {...bound("to")} />
      </span>
      {Object.entries(filter).some(([name, value]) => value && name in NO_FILTER) && (
        <Button onClick={() => onChange(NO_FILTER)} className="px-1 text-accent hover:underline">
          Clear
        </Button>
      )}
    </search>
  );
}
