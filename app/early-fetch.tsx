// Starts a request while the page's scripts still load. A preload link would go without the key.

import type { ReactNode } from "react";

declare global {
  var earlyFetch: { path: string; response: Promise<Response> } | undefined;
}

/** A browser runs this only where it is part of the page's HTML, and not on a move within the app. */
export function EarlyFetch({ path }: { path: string }): ReactNode {
  const literal = JSON.stringify(path);
  return <script>{`earlyFetch = { path: ${literal}, response: fetch(${literal}) }`}</script>;
}

/** Gives the response once. */
export function takeEarlyFetch(path: string): Promise<Response> | undefined {
  const early = globalThis.earlyFetch;
  if (early?.path !== path) return undefined;
  globalThis.earlyFetch = undefined;
  return early.response;
}
