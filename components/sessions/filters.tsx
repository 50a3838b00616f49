import { Search } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { projectNamer, type SessionFilter, type SessionListing } from "@/core/views/session-filter";
import { useKeys } from "../hooks/use-keys";
import { Button } from "../ui/button";

interface FiltersProps {
  listing: SessionListing;
  filter: SessionFilter;
  onChange(change: SessionFilter): void;
}

const NO_FILTER = { q: "", project: "", harness: "", from: "", to: "" };

export function Filters({ listing: { projects, harnesses }, filter, onChange }: FiltersProps): ReactNode {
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
    <search className="flex flex-wrap items-center gap-2">
      <label className="control w-64 focus-within:border-accent">
        <Search size={13} />
        <input
          ref={search}
          type="search"
          aria-label="Search titles"
          placeholder="Search titles"
          className="min-w-0 flex-1 text-ink outline-none"
          onKeyDown={({ key, currentTarget }) => (key === "Enter" || key === "ArrowDown") && currentTarget.blur()}
          {...bound("q")}
        />
        <kbd className="text-faint">/</kbd>
      </label>
      <select aria-label="Project" className="control max-w-48" {...bound("project")}>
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
      <input type="date" aria-label="From" className="control" {...bound("from")} />
      <span className="text-faint">to</span>
      <input type="date" aria-label="To" className="control" {...bound("to")} />
      {Object.values(filter).some(Boolean) && (
        <Button onClick={() => onChange(NO_FILTER)} className="px-1 text-accent hover:underline">
          Clear
        </Button>
      )}
    </search>
  );
}
