import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";

function destinationOf(event: Event): URL | undefined {
  const { target } = event;
  if (target instanceof HTMLFormElement && event.type === "submit" && target.method === "get") {
    const fields = [...new FormData(target)].map(([name, value]) => [name, String(value)]);
    return new URL(`?${new URLSearchParams(fields)}`, target.action);
  }
  const link = target instanceof Element ? target.closest("a") : null;
  return link ? new URL(link.href) : undefined;
}

/** A line under the bar while the next page is on its way. The page before stays until then. */
export function PageProgress(): ReactNode {
  const address = `${usePathname()}?${useSearchParams()}`;
  const [isWaiting, setWaiting] = useState(false);
  useEffect(() => {
    setWaiting(false);
    const notice = (event: Event): void => {
      // The router takes over only what stays in this tab.
      const next = event.defaultPrevented ? destinationOf(event) : undefined;
      if (next) setWaiting(`${next.pathname}?${next.searchParams}` !== address);
    };
    const listening = new AbortController();
    for (const name of ["click", "submit"]) window.addEventListener(name, notice, { signal: listening.signal });
    return () => listening.abort();
  }, [address]);
  return (
    isWaiting && (
      <div
        role="progressbar"
        aria-label="Loading the page"
        className="absolute -bottom-px left-0 h-0.5 w-11/12 bg-accent transition-[width] delay-150 duration-[6s] ease-out starting:w-0"
      />
    )
  );
}
