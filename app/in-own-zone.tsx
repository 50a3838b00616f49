"use client";

import { Fragment, type ReactNode, useSyncExternalStore } from "react";
import { ownZone } from "@/core/util/days";

const never = (): (() => void) => () => undefined;

/** React keeps the text that the server sent. So where the browser is in another time zone, the page is made anew. */
export function InOwnZone({ serverZone, children }: { serverZone: string; children: ReactNode }): ReactNode {
  const zone = useSyncExternalStore(never, ownZone, () => serverZone);
  return <Fragment key={zone}>{children}</Fragment>;
}
