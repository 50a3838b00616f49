import type { ReactNode } from "react";
import { decidedPath } from "@/core/model/paths";
import type { Source } from "@/core/model/sources";
import { placeOf } from "@/core/model/sources";
import { shortTarget } from "@/core/util/format";
import { useReplay } from "../replay/replay-context";
import { Link } from "../ui/link";

/** A rule, or with none the source's hook: where it stands, and a link to all that it ever decided. */
export function Citation({ rule, source }: { rule?: string; source: Source }): ReactNode {
  const { project } = useReplay().session;
  const name = rule ?? source.hook;
  const place = source.path && placeOf(source, project);
  if (!name) return place ? <span className="text-faint text-xs">{shortTarget(null, place)}</span> : null;
  return (
    <span className="inline-flex min-w-0 flex-wrap items-baseline gap-x-2">
      <Link
        href={decidedPath({ name, path: source.path, project })}
        title="Everything it ever decided"
        className="code text-accent hover:underline"
      >
        {name}
      </Link>
      {place && (
        <span title={source.path} className="text-faint text-xs">
          {shortTarget(null, place)}
        </span>
      )}
      {source.plugin && <span className="text-soft text-xs">{source.plugin} plugin</span>}
    </span>
  );
}
