import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** It prefetches only if told to, as a list may hold hundreds, each of which would ask the server. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
