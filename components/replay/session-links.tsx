import type { ReactNode } from "react";
import { comparePath, spansPath } from "@/core/model/paths";
import type { Summary } from "@/core/model/session";
import { Link } from "../ui/link";

export function SessionLinks({ session }: { session: Summary }): ReactNode {
  return (
    <>
      <Link href={comparePath(session.id)} className="text-accent hover:underline">
        Compare
      </Link>
      {session.channels.includes("otel") && (
        <Link href={spansPath(session.id)} className="text-accent hover:underline">
          Spans
        </Link>
      )}
    </>
  );
}
