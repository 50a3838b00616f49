"use client";

import { SunMoon } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { SearchDialog, type Searcher } from "./search/search-dialog";
import { Badge } from "./ui/status";

const PAGES = [
  { name: "Sessions", href: "/", covers: /^\/($|sessions|runs)/ },
  { name: "Why", href: "/why", covers: /^\/why/ },
  { name: "Alerts", href: "/alerts", covers: /^\/alerts/ },
  { name: "Health", href: "/health", covers: /^\/health/ },
  { name: "Setup", href: "/setup", covers: /^\/setup/ },
];

/** The choice goes in a cookie, so that the server renders the next page in it and nothing flashes. */
function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  // biome-ignore lint/suspicious/noDocumentCookie: not every browser has the Cookie Store API on plain HTTP
  document.cookie = `reins_theme=${dataset.theme}; Path=/; Max-Age=31536000; SameSite=Lax`;
}

export function AppBar({
  isConnected,
  search,
  recentAlerts,
}: {
  isConnected: boolean;
  search: Searcher;
  recentAlerts: number;
}): ReactNode {
  const path = usePathname();
  return (
    <header className="flex h-10 shrink-0 items-center gap-5 border-b bg-panel px-4">
      <Link href="/" className="flex items-center gap-2 font-semibold text-sm">
        <span aria-hidden className="size-5 bg-[url(/icon.svg)] bg-contain" />
        Reins
      </Link>
      <nav className="flex gap-1">
        {PAGES.map(({ name, href, covers }) => (
          <Link
            key={name}
            href={href}
            aria-current={covers.test(path) ? "page" : undefined}
            className="rounded-md px-2 py-1 text-soft hover:text-ink aria-[current]:bg-line/60 aria-[current]:font-medium aria-[current]:text-ink"
          >
            {name}
            {href === "/alerts" && recentAlerts > 0 && (
              <span title="Open alerts of the sessions that were active in the last hour" className="ml-1.5">
                <Badge tone="warn">{recentAlerts}</Badge>
              </span>
            )}
          </Link>
        ))}
      </nav>
      <SearchDialog search={search} />
      <output className={`flex items-center gap-1.5 text-xs ${isConnected ? "text-faint" : "text-bad"}`}>
        <span className={`size-1.5 rounded-full ${isConnected ? "bg-good" : "bg-bad"}`} />
        {isConnected ? "Live" : "Reins has stopped"}
      </output>
      <button
        type="button"
        onClick={switchTheme}
        aria-label="Switch between light and dark"
        title="Light or dark"
        className="text-faint hover:text-ink"
      >
        <SunMoon size={16} />
      </button>
    </header>
  );
}
