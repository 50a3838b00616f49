import Link from "next/link";
import type { ReactNode } from "react";
import { Placeholder } from "@/components/ui/placeholder";

export default function NotFound(): ReactNode {
  return (
    <Placeholder title="There is nothing at this address">
      It may belong to another data folder.{" "}
      <Link href="/" className="text-accent underline">
        See all sessions
      </Link>
    </Placeholder>
  );
}
