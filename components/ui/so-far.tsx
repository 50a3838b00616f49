// How a page says that it lacks the sessions which are still to be read.

import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { Placeholder } from "./placeholder";

/** It follows a count. */
export const soFar = (isPartial: boolean | undefined): string => (isPartial ? " so far" : "");

/** It leads an answer that the other sessions may change. */
export function ReadSoFar(): ReactNode {
  return <span className="text-warn">In the sessions read so far: </span>;
}

/** It takes the place of what would mislead if it were drawn from only some sessions. */
export function StillReading({ isPage, children }: { isPage?: boolean; children?: ReactNode }): ReactNode {
  return (
    <Placeholder isPage={isPage} icon={Hourglass} title="The sessions are still being read">
      {children}
    </Placeholder>
  );
}
