import { Drama } from "lucide-react";
import type { ReactNode } from "react";
import { sessionPath } from "@/core/model/paths";
import { DEMO_SCENES, demoPoint, demoPrefix } from "@/core/views/demo";
import { Link } from "./ui/link";

const TOUR = [
  ...Object.entries(DEMO_SCENES).map(([scene, { name, tab }]) => ({
    name,
    path: sessionPath(demoPrefix(scene), { round: demoPoint(scene), tab }),
  })),
  { name: "a harness to fix", path: "/health" },
];

/** `ownDashboard` is empty where the user's own was not running when the demo started. */
export function DemoNote({ ownDashboard }: { ownDashboard: string }): ReactNode {
  return (
    <aside
      aria-label="Demo"
      className="flex shrink-0 flex-wrap items-center gap-x-4 border-b bg-selected px-4 text-soft text-xs leading-6"
    >
      <p className="flex items-center gap-2 font-medium text-ink">
        <Drama size={13} className="text-accent" /> These sessions are scripted.
      </p>
      <nav aria-label="Tour" className="flex grow flex-wrap gap-x-3">
        Look at
        {TOUR.map(({ name, path }) => (
          <Link
            key={path}
            href={path}
            className="text-ink underline decoration-faint/60 underline-offset-2 hover:text-accent"
          >
            {name}
          </Link>
        ))}
      </nav>
      {ownDashboard ? (
        <a href={ownDashboard} className="text-accent underline">
          Back to your own sessions
        </a>
      ) : (
        <p>
          To see your own, run <code className="font-mono text-ink">reins</code>
        </p>
      )}
    </aside>
  );
}
