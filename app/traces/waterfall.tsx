"use client";

import type { ReactNode } from "react";
import type { SpanSource } from "@/components/traces/span-detail";
import { type WaterfallProps, WaterfallScreen } from "@/components/traces/waterfall-screen";
import { getJson } from "../get-json";

const source: SpanSource = (place, signal) => getJson(`/api/spans/${place}`, signal);

export function Waterfall(props: WaterfallProps): ReactNode {
  return <WaterfallScreen {...props} source={source} />;
}
