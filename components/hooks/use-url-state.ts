import { useSearchParams } from "next/navigation";
import { useCallback, useEffect, useRef, useState } from "react";

type Query = Record<string, string | undefined>;

/** Browsers refuse a page that rewrites its address as fast as a held key repeats. */
const WRITE_DELAY_MS = 120;

/** State that lives in the page's query, so that whatever is on screen has a link. */
export function useUrlState(): [Query, (change: Query) => void] {
  const params = useSearchParams();
  const [query, setQuery] = useState<Query>(() => Object.fromEntries(params));
  const written = useRef(params.toString());
  // The router hands each address back some time later, when a busy page may have moved on from it.
  const unechoed = useRef<string[]>([]);
  // A link to this same page changes its address without making it anew.
  useEffect(() => {
    const search = params.toString();
    const isEcho = unechoed.current.splice(0, unechoed.current.indexOf(search) + 1).length > 0;
    if (isEcho || search === written.current || search !== new URLSearchParams(location.search).toString()) return;
    written.current = search;
    setQuery(Object.fromEntries(params));
  }, [params]);
  // An exported page has no router to tell of Back and Forward.
  useEffect(() => {
    const { pathname } = location;
    const follow = (): void => {
      const restored = new URLSearchParams(location.search);
      if (location.pathname !== pathname || restored.toString() === written.current) return;
      written.current = restored.toString();
      setQuery(Object.fromEntries(restored));
    };
    window.addEventListener("popstate", follow);
    return () => window.removeEventListener("popstate", follow);
  }, []);
  useEffect(() => {
    const { pathname } = location;
    const search = new URLSearchParams(
      Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])),
    ).toString();
    const write = (): void => {
      if (location.pathname !== pathname || search === written.current) return;
      written.current = search;
      unechoed.current.push(search);
      history.replaceState(null, "", search ? `?${search}` : pathname);
    };
    const timer = setTimeout(write, WRITE_DELAY_MS);
    // A click may lead to another page, from which Back must find this one as it was.
    window.addEventListener("pointerdown", write);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("pointerdown", write);
    };
  }, [query]);
  return [query, useCallback((change) => setQuery((known) => ({ ...known, ...change })), [])];
}
