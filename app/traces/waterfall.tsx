"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useCallback } from "react";
import type { SpanSource } from "@/components/traces/span-detail";
import { type WaterfallProps, WaterfallScreen } from "@/components/traces/waterfall-screen";
import { getJson } from "../get-json";
import { useFollowing } from "../live";

const source: SpanSource = (place, signal) => getJson(`/api/spans/${place}`, signal);

/** All its spans are read again each time, which is too much for every change to any session. */
const PAUSE_MS = 1500;

export function Waterfall({ revision, ...props }: WaterfallProps & { revision: number }): ReactNode {
  const router = useRouter();
  const refresh = useCallback(
    async (_signal: AbortSignal, since: number) => {
      router.refresh();
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      return since;
    },
    [router],
  );
  useFollowing(refresh, revision);
  return <WaterfallScreen {...props} source={source} />;
}
