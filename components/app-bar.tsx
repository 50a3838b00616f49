"use client";

import { usePathname, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useKeys } from "./hooks/use-keys";
import { PageProgress } from "./page-progress";
import { SearchDialog, type Searcher } from "./search/search-dialog";
import { REPLAY_SHORTCUTS, ShortcutSheet, type Shortcuts } from "./shortcut-sheet";
import { ThemeSwitch } from "./theme-switch";
import { Link } from "./ui/link";
import { Badge } from "./ui/status";

const PAGES = [
  { name: "Sessions", href: "/", key: "S", covers: /^\/($|sessions|runs|compare|traces)/ },
  { name: "Why", href: "/why", key: "W", covers: /^\/(why|decided|blame)/ },
  { name: "Alerts", href: "/alerts", key: "A", covers: /^\/alerts/ },
  { name: "Health", href: "/health", key: "H", covers: /^\/health/ },
  { name: "Setup", href: "/setup", key: "U", covers: /^\/setup/ },
];

const SHORTCUTS: Shortcuts[] = [
  {
    title: "Everywhere",
    keys: [
      [["Ctrl K", "⌘ K"], "Search all sessions"],
      ...PAGES.map(({ name, key }): Shortcuts["keys"][number] => [[`Shift ${key}`], `Go to ${name}`]),
      [["Shift T"], "Light or dark"],
      [["?"], "This list"],
    ],
  },
  REPLAY_SHORTCUTS,
  {
    title: "Sessions and spans",
    keys: [
      [["j", "k"], "Next or previous row"],
      [["Enter"], "Open the session"],
      [["/"], "Filter"],
    ],
  },
];

interface AppBarProps {
  isConnected: boolean;
  search: Searcher;
  recentAlerts: number;
}

export function AppBar({ isConnected, search, recentAlerts }: AppBarProps): ReactNode {
  const path = usePathname();
  const router = useRouter();
  useKeys(Object.fromEntries(PAGES.map(({ key, href }) => [key, () => router.push(href)])));
  return (
    <header className="relative flex h-10 shrink-0 items-center gap-4 border-b bg-panel pr-2.5 pl-4">
      <Link href="/" className="flex items-center gap-2 font-semibold text-sm">
        <span aria-hidden className="size-5 bg-[url(/icon.svg)] bg-contain" />
        Reins
      </Link>
      <nav aria-label="Pages" className="flex gap-1">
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
      <div className="flex">
        <ShortcutSheet groups={SHORTCUTS} />
        <ThemeSwitch />
      </div>
      <PageProgress />
    </header>
  );
}
