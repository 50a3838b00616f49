import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Placeholder } from "@/components/ui/placeholder";

export default function NotFound(): ReactNode {
  return (
    <Placeholder isPage icon={SearchX} title="There is nothing at this address">
      <title>Not found · Reins</title>
      <p>It may have been deleted, or belong to another data folder.</p>
      <Link href="/" prefetch="auto" className="control">
        See all sessions
      </Link>
    </Placeholder>
  );
}
